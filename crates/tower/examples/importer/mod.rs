//! The server of both examples. It knows nothing of mcp-hush, and logs whatever it is given.

// Revision 2026-07-28 deprecates logging, and rmcp with it.
#![allow(deprecated)]

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
    LoggingLevel, LoggingMessageNotificationParam, PaginatedRequestParams, ServerCapabilities,
    ServerConfig, Tool, object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

/// Has one tool, `import`, which logs its `note` at info, to the client and through `tracing`, and
/// returns it.
#[derive(Clone)]
pub(crate) struct Importer;

impl ServerHandler for Importer {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_logging().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let properties = json!({"note": {"type": "string"}});
        let schema = json!({"type": "object", "properties": properties, "required": ["note"]});
        let import = Tool::new("import", "Logs a note and returns it", object(schema));
        Ok(ListToolsResult::with_all_items(vec![import]))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if call.name != "import" {
            return Err(ErrorData::invalid_params("the only tool is import", None));
        }
        let Some(Value::String(note)) = call.arguments.and_then(|mut it| it.remove("note")) else {
            return Err(ErrorData::invalid_params("note must be a string", None));
        };
        tracing::info!("importing {note}");
        let log = LoggingMessageNotificationParam::new(LoggingLevel::Info, note.as_str().into());
        let sent = context.peer.notify_logging_message(log).await;
        sent.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        Ok(CallToolResult::success(vec![ContentBlock::text(note)]).into())
    }
}
