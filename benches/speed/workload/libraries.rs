//! What logging libraries and debug switches write to stderr, as templates for `Faker::fill`.

/// Lines of JSON in the manner of pino, structlog and zap. `MESSAGE` stands for the text, and `MORE`
/// for further members.
pub(super) const JSON_LINES: &[&str] = &[
    r#"{"level":30,"time":$epoch$d$d$d,"pid":$n,"hostname":"$noun-$d","reqId":"req-$n","req":{"method":"$method","url":"$route"},"res":{"statusCode":$status},"responseTime":$ms~MORE,"msg":MESSAGE}"#,
    r#"{"level":40,"time":$epoch$d$d$d,"pid":$n,"hostname":"$noun-$d","name":"$word-$noun","tool":"$verb_$noun","attempt":$d~MORE,"msg":MESSAGE}"#,
    r#"{"tool": "$verb_$noun", "duration_ms": $ms, "request_id": "$uuid"MORE, "event": MESSAGE, "level": "info", "logger": "app.$noun~s", "timestamp": "$time"}"#,
    r#"{"path": "$path", "count": $n, "cached": falseMORE, "event": MESSAGE, "level": "debug", "timestamp": "$time"}"#,
    r#"{"level":"info","ts":$epoch.$big,"logger":"$noun","caller":"$noun/$verb.go:$n","msg":MESSAGE,"tool":"$verb_$noun","elapsed":0.0$big~MORE}"#,
    r#"{"level":"warn","ts":$epoch.$big,"caller":"$noun/$verb.go:$n","msg":MESSAGE,"trace_id":"$trace","span_id":"$span","tags":["$word","$noun"]MORE}"#,
];

/// Members that copy a request or a result.
pub(super) const PAYLOADS: &[&str] = &[
    r#""arguments":{"query":"$word $noun~s since $date","limit":$n}"#,
    r#""params":{"name":"$verb_$noun","arguments":{"path":"$path","force":true}}"#,
    r#""result":{"content":[{"type":"text","text":"The $word $noun $big has $n $noun~s.\nThe last was changed at $time."}]}"#,
    r#""body":"{\"$noun~s\":[{\"id\":$big,\"state\":\"$word\",\"url\":\"$url\"},{\"id\":$big,\"state\":\"$word\"}],\"next\":\"$trace\"}""#,
];

/// A policy's allowlist for [`JSON_LINES`], which keeps most members.
pub(super) const ALLOWLIST: &str = "\
fields:
  allow:
    - keep: [level, time, timestamp, ts, pid, name, logger, caller, msg, event, tool, attempt, count,
             duration_ms, elapsed, responseTime, reqId, request_id, trace_id, span_id, req.method, res]
  otherwise: omit
";

/// Whole records, most of several lines, in which libraries show their credentials and data.
pub(super) const DEBUG_OUTPUT: &[&str] = &[
    // An HTTP client's wire log.
    r"$date $clock DEBUG pool: opening connection 1 to $host
send: b'$method $route HTTP/1.1\r\nHost: $host\r\nUser-Agent: $noun-client/$version\r\nAccept: */*\r\nAuthorization: Bearer $opaque\r\nX-Api-Key: $apikey\r\n\r\n'
reply: 'HTTP/1.1 $status OK\r\n'
header: Content-Type: application/json
header: Content-Length: $n
header: Set-Cookie: session=$apikey; Path=/; HttpOnly",
    // curl's.
    "*   Trying $ip:443...
* Connected to $host port 443
> $method $route HTTP/2
> user-agent: curl/$version
> authorization: Bearer $opaque
> cookie: theme=dark; sid=$apikey
>
< HTTP/2 $status
< content-type: application/json; charset=utf-8
< x-request-id: $uuid
<
* Connection #0 left intact",
    // An error as Node.js inspects it, with the request inside.
    "RequestError: connect ETIMEDOUT $ip:443
    at $title.$verb (/srv/app/node_modules/$word-$noun/lib/$verb.js:$n:$d)
    at Socket.emit (node:events:$n:$d)
    at process.processTicksAndRejections (node:internal/process/task_queues:$n:$d) {
  code: 'ETIMEDOUT',
  options: {
    timeout: $n,
    maxRedirects: $d,
    decompress: true,
    agent: undefined,
    hooks: { beforeRequest: [ [Function: $verb$title] ], afterResponse: [] },
    headers: {
      accept: 'application/json',
      'content-type': 'application/json',
      'x-api-key': '$apikey',
      'user-agent': '$word-$noun/$version'
    },
    method: '$method',
    url: '$url',
    body: '{\"user\":\"$email\",\"password\":\"$password\"}'
  },
  socket: <ref *1> Socket {
    connecting: false,
    _hadError: true,
    _readableState: ReadableState { highWaterMark: 65536, buffer: [], length: 0 },
    _events: { close: [Array], error: [Function: onError], timeout: [Function] },
    _eventsCount: $d,
    allowHalfOpen: false,
    [Symbol(kBytesRead)]: $n,
    [Symbol(kBytesWritten)]: $n
  }
}",
    // The environment, from a shell and from Python.
    "LANG=C.UTF-8
PATH=/usr/local/bin:/usr/bin:/bin
NODE_ENV=production
GITHUB_TOKEN=$github
AWS_ACCESS_KEY_ID=$aws
SMTP_PASSWORD=$password
DATABASE_URL=postgres://app:$opaque@$host/$noun~s
LOG_LEVEL=debug",
    "$date $clock DEBUG starting with environ({'SHLVL': '1', 'TZ': 'UTC', 'SLACK_BOT_TOKEN': '$slack', \
     'PYTHONPATH': '/srv/app', 'CRM_SECRET': '$apikey', 'WORKERS': '$d'})",
    // Settings, as Python, Go and YAML print them.
    "Settings(host='$host', port=5432, user='$noun', password='$password', pool_size=$d, \
     retry=Retry(total=$d, backoff=0.$d), api_key='$apikey', debug=True)",
    "$date $clock loaded {Addr:$host User:$noun Password:$password Timeout:$d~s MaxIdle:$n}",
    "server:
  port: 8$d$d$d
  workers: $d
database:
  host: $host
  user: $noun
  password: $password
billing:
  key: $stripe
  currency: eur",
    // A traceback with its variables.
    "Traceback (most recent call last):
  File \"/srv/app/$noun/$verb.py\", line $n, in $verb_$noun
    reply = client.$verb(url, headers=headers, timeout=timeout)
    headers = {'Authorization': 'Bearer $jwt'}
    timeout = $d.0
    url = '$url'
  File \"/usr/lib/python3.12/site-packages/$noun/client.py\", line $n, in $verb
    raise $title~Error(reply.status, reply.reason)
$noun.errors.$title~Error: (401, 'Unauthorized')",
    // A database driver's statements, and a table of rows.
    "$date $clock INFO engine BEGIN (implicit)
$date $clock INFO engine INSERT INTO $noun~s (name, email, password, plan) VALUES (?, ?, ?, ?)
$date $clock INFO engine [generated in 0.000$d~s] ('$person', '$email', '$password', '$word')
$date $clock INFO engine COMMIT",
    " id | name | email | phone | plan
----+------+-------+-------+------
 $n | $person | $email | $phone | $word
 $n | $person | $email | $phone | $word
(2 rows)
",
    // A record as indented JSON, and as logfmt.
    "{
  \"id\": \"$uuid\",
  \"created\": \"$time\",
  \"customer\": {
    \"name\": \"$person\",
    \"email\": \"$email\",
    \"card\": \"$card\"
  },
  \"items\": [
    {
      \"sku\": \"$noun-$n\",
      \"quantity\": $d
    }
  ],
  \"refresh_token\": \"$apikey\"
}",
    "time=$time level=DEBUG msg=\"$verb $noun\" user=$email client_secret=$apikey remote=$ip took=$ms~ms",
    // A shell's trace.
    "+ cd /srv/app/$noun
+ mysql --host=$host --user=$noun --password=$password $noun~s
+ curl -fsS 'https://$host/maps?zoom=$d&key=$google'
+ exit 0",
];
