//! Keys that matter to the rest of their record, or that hold a copy of a request or a result.

use super::list::Words;
use super::meaning::{Payload, Role};

/// The meaning of a whole key, in lower case and without separators.
pub(crate) fn meaning(key: &[u8]) -> (Role, Payload) {
    let role = match key {
        b"name" => Role::Name,
        b"displayname" | b"nickname" | b"cn" | b"first" | b"last" => Role::DisplayName,
        b"key" | b"header" | b"field" | b"path" | b"loc" | b"selector" | b"label" | b"variable"
        | b"param" | b"parameterkey" | b"parametername" | b"property" | b"setting"
        | b"instancepath" | b"datapath" | b"propertypath" | b"propertyname" | b"fieldname"
        | b"attribute" | b"column" => Role::Label,
        b"element" => Role::Element,
        b"httponly" | b"samesite" => Role::CookieFlag,
        b"type" => Role::Type,
        b"kind" => Role::Resource,
        b"apiversion" => Role::ApiVersion,
        b"kty" => Role::KeyType,
        b"granttype" => Role::GrantType,
        b"jsonrpc" => Role::JsonRpc,
        b"method" => Role::Method,
        b"uri" => Role::Uri,
        b"sql" | b"query" | b"statement" => Role::Statement,
        b"value" | b"rejectedvalue" | b"parametervalue" | b"newvalue" | b"oldvalue"
        | b"invalidvalue" | b"attemptedvalue" | b"originalvalue" | b"currentvalue"
        | b"stringvalue" | b"received" => Role::Value,
        b"input" => Role::Input,
        b"data" | b"stringdata" => Role::Data,
        b"text" | b"blob" | b"resource" => Role::Block,
        b"columns" | b"columnnames" => Role::Columns,
        b"rows" => Role::Rows,
        b"code" => Role::Code,
        b"params" => Role::Params,
        b"result" | b"error" => Role::Outcome,
        b"bindings" | b"binds" | b"parameters" | b"values" => Role::Bindings,
        b"customer" | b"patient" | b"user" | b"author" | b"committer" | b"owner" | b"contact"
        | b"person" | b"employee" | b"member" | b"recipient" | b"sender" | b"assignee"
        | b"reporter" | b"creator" | b"attendee" | b"guest" | b"passenger" | b"student"
        | b"beneficiary" | b"customers" | b"patients" | b"users" | b"contacts" | b"people"
        | b"employees" | b"members" | b"recipients" | b"attendees" => Role::Subject,
        b"line" | b"line1" | b"line2" | b"lines" | b"city" | b"town" | b"zip" | b"house"
        | b"housenumber" | b"building" | b"apartment" | b"formatted" => Role::AddressPart,
        _ => Role::None,
    };
    let payload = match key {
        b"arguments" | b"structuredcontent" => Payload::IfLargeOrContainer,
        b"body" | b"requestbody" | b"responsebody" | b"payload" | b"result" | b"contents" => {
            Payload::IfLarge
        }
        _ => Payload::Never,
    };
    (role, payload)
}

/// The keys that a text is searched for. The others only count in a record that is being read.
pub(crate) const SOUGHT: &str = "name displayname first last value input loc path params jsonrpc apiversion kty columns \
    grant_type element text blob sql bindings arguments structuredcontent structured_content body payload \
    result contents customer patient user author committer owner contact person employee member \
    recipient sender assignee reporter creator attendee guest passenger student beneficiary \
    customers patients users contacts people employees members recipients attendees";

/// Values that a text is searched for, because they tell what their record is.
pub(crate) const RECORD_KINDS: &str = "tools/call prompts/get resources/read image audio tool_use";

/// How a list of images starts if its keys are sorted. `data` alone is too common to search for.
pub(crate) const BLOCK_STARTS: [&str; 3] = [r#"[{"data":""#, r#"[{"data": ""#, "[{'data': '"];

/// Keys that compare the field around them with their value, as in MongoDB and Prisma.
pub(crate) const QUERY_OPERATORS: &Words =
    &Words::new("in nin notin eq ne equals contains startswith endswith like");

/// Last words that say what kind of control an element of a page is: "Password field".
pub(crate) const CONTROLS: &Words = &Words::new("field input textbox box");

/// The kinds of block in a tool's result or a prompt.
pub(crate) const BLOCK_TYPES: &Words = &Words::new("text image audio resource tool_use");

/// The methods whose parameters hold a user's data.
pub(crate) const METHODS: &Words = &Words::new(
    "tools/call prompts/get resources/read sampling/createMessage elicitation/create \
     completion/complete",
);

/// The parameters of a sign-in link that its flow needs.
pub(crate) const SIGN_IN_PARAMETERS: &Words = &Words::new(
    "client_id redirect_uri redirect_url response_type state nonce scope code user_code usercode \
     code_challenge code_challenge_method oauth_token oauth_callback session_id session sessionid \
     public_key key_id resource audience request_uri request_id flow flow_id ticket challenge otc",
);

/// The last words of the paths of sign-in links.
pub(crate) const SIGN_IN_PATHS: &Words = &Words::new(
    "authorize authorise authorization auth oauth oauth2 authenticate login signin sso device \
     devicelogin deviceauth activate consent connect pair",
);

/// Endings of the options and variables that name a file of settings.
pub(crate) const SETTINGS_FILES: &Words = &Words::new(
    "config configfile configpath conf cfg settings settingsfile envfile envpath dotenv \
     envfileifexists",
);

/// The parts of a URL's path that a token follows.
pub(crate) const TOKEN_PATHS: &[&str] = &[
    "token/",
    "password/",
    "reset/",
    "verify/",
    "confirm/",
    "activate/",
    "invite/",
    "magic/",
    "magic-link/",
    "webhook/",
    "webhooks/",
];

/// The words that may stand between a column and what it is compared with.
pub(crate) const SQL_OPERATORS: &Words = &Words::new("like ilike in not lower upper");

/// The properties of a vCard that tell who someone is, and where to find them.
pub(crate) const VCARD_PROPERTIES: &Words = &Words::new("n fn nickname bday adr label tel geo");

/// Endings of keys whose value is often a name itself, as in `grant_type=password`.
pub(crate) const SELECTORS: &Words = &Words::new("type mode method scope field fields sort order");
