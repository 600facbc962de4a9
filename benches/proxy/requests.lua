-- For wrk: posts one body with each bearer token of a file in turn. Arguments: the file, the body.

local requests, turn = {}, 0

function init(args)
  for token in io.lines(args[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, {
      ["Accept"] = "application/json, text/event-stream",
      ["Authorization"] = "Bearer " .. token,
      ["Content-Type"] = "application/json",
      ["Mcp-Method"] = "tools/call",
      ["Mcp-Name"] = "send_invoice",
      ["Mcp-Protocol-Version"] = "2026-07-28",
    }, args[2])
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end
