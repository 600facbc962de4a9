//! What the workloads say. `Faker::fill` gives each `$name` its value.

#[rustfmt::skip]
pub(super) const WORDS: &[&str] = &[
    "amber", "brisk", "cold", "daily", "eager", "final", "green", "hourly", "idle", "joint", "known",
    "legacy", "main", "nightly", "open", "primary", "quiet", "remote", "shared", "stale", "upper",
    "valid", "warm", "young", "partial", "pending", "regional", "draft", "local", "external",
];

#[rustfmt::skip]
pub(super) const NOUNS: &[&str] = &[
    "account", "asset", "batch", "branch", "bucket", "cache", "calendar", "channel", "chunk",
    "cluster", "comment", "config", "cursor", "dataset", "document", "event", "folder", "index",
    "invoice", "issue", "job", "ledger", "manifest", "message", "model", "order", "page", "pipeline",
    "project", "query", "queue", "record", "report", "schema", "search", "shard", "snapshot", "task",
    "template", "thread", "ticket", "upload", "user", "vector", "webhook", "worker",
];

#[rustfmt::skip]
pub(super) const VERBS: &[&str] = &[
    "load", "fetch", "parse", "render", "resolve", "sync", "merge", "flush", "list", "create",
    "update", "delete", "validate", "export", "schedule", "refresh", "encode", "compact",
];

#[rustfmt::skip]
pub(super) const SURNAMES: &[&str] = &[
    "okafor", "lindqvist", "tanaka", "moreau", "novak", "haddad", "silva", "brennan", "kowalski",
];

pub(super) const GIVEN_NAMES: &[&str] = &["Amara", "Henrik", "Yuki", "Claire", "Pavel", "Samir"];

/// All pass the default level, so that each frame is examined and none is merely dropped.
pub(super) const LEVELS: &[&str] = &["info", "info", "info", "info", "notice", "warning", "error"];

pub(super) const LOGGERS: &[&str] = &["$noun", "$noun.$verb", "app.$noun~s", "$word-$noun", "http"];

/// Messages of an application. Some use the words that a detector looks for, innocently.
pub(super) const MESSAGES: &[&str] = &[
    "$method $route finished with $status in $ms ms",
    "Calling tool $verb_$noun for the $word $noun",
    "Read $big bytes from $path",
    "Cache miss for key $noun:$big, falling back to the $word store",
    "Could not $verb $noun $big: upstream answered $status, attempt $d of 9",
    "Found $n $noun~s that match the filter, returning the first $d",
    "Connected to $host after $ms ms",
    "The access token expires in $n seconds and will be refreshed",
    "Prompt used $big tokens, completion $n",
    "Skipping $file because it has not changed since $time",
    "Waiting $n ms before the next request to $url",
    "Finished step $d ($verb $noun~s) with $n warnings",
    "Queue depth is $n, and the oldest $noun has waited $ms s",
    "Authentication succeeded for the $word $noun",
    "Loaded $noun plugin $word-$noun@$version",
    "Slow query on $noun~s took $ms ms and scanned $big rows",
    "Option --$word-$noun is deprecated and will be removed in $version",
    "Watching $n files under $path for changes",
];

/// Members of a structured log.
pub(super) const FIELDS: &[&str] = &[
    r#""timestamp":"$time""#,
    r#""event":"$noun_$verb""#,
    r#""duration_ms":$ms"#,
    r#""tool":"$verb_$noun""#,
    r#""request_id":"$uuid""#,
    r#""path":"$path""#,
    r#""url":"$url""#,
    r#""$noun_count":$n"#,
    r#""$noun~Id":$big"#,
    r#""status":$status"#,
    r#""cached":false"#,
    r#""retry":{"attempt":$d,"delay_ms":$n}"#,
    r#""tags":["$word","$noun"]"#,
    r#""usage":{"input_tokens":$big,"output_tokens":$n}"#,
    r#""version":"$version""#,
    r#""parent":null"#,
    r#""region":"eu-west-$d""#,
    r#""query":"$word \"$noun\" -$noun""#,
];

/// Members that look random and are no secret.
pub(super) const IDS: &[&str] = &[
    r#""request_id":"$uuid""#,
    r#""trace_id":"$trace""#,
    r#""span_id":"$span""#,
    r#""commit":"$commit""#,
    r#""image":"$noun@sha256:$digest""#,
    r#""etag":"W/\"$trace\"""#,
    r#""$noun_ids":["$uuid","$uuid"]"#,
    r#""object":"$noun~s/$uuid/$hex.bin""#,
];

/// Phrases that give away one secret each.
pub(super) const LEAKS: &[&str] = &[
    "on behalf of $email",
    "notifying <$email>",
    "phone $phone did not answer",
    "card $card was declined",
    "using $github",
    "signed as $aws",
    "key=$stripe",
    "via https://$host/maps?key=$google",
    "bot $slack was refused",
    "with $jwt",
    "Authorization: Bearer $opaque",
    "at postgres://app:$opaque@$host/$noun~s",
];

/// Lines in the manner of build tools, web servers, databases and system services.
pub(super) const LOG_LINES: &[&str] = &[
    "   Compiling $word-$noun v$version (/build/$noun)",
    "[$n/$big] Building CXX object $noun/CMakeFiles/$noun.dir/$noun_$verb.cc.o",
    "$path:$n:$d: warning: unused variable '$word_$noun' [-Wunused-variable]",
    "npm warn deprecated $word-$noun@$version: use @$noun/$verb instead",
    "Downloading $noun-$version-py3-none-any.whl ($ms kB)",
    "test $noun::tests::$verb~s_a_$word_$noun ... ok",
    "#$d sha256:$digest $ms~MB / $n~MB $d.$d~s done",
    "\u{1b}[32m✓\u{1b}[0m $n modules transformed \u{1b}[2min $ms ms\u{1b}[0m",
    "$ip - - [1$d/Mar/2026:1$d:2$d:3$d +0000] \"$method $route HTTP/1.1\" $status $big \"$url\" \
     \"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 Chrome/14$d.0.$n.$n\"",
    "$date $clock [error] $n#$n: *$big upstream timed out while reading from $host",
    "INFO:     127.0.0.1:5$d$d$d$d - \"$method $route HTTP/1.1\" $status",
    "time=$time level=info msg=\"$verb $noun\" component=$noun took=$ms~ms bytes=$big",
    "$date $clock UTC [$big] LOG:  duration: $ms ms  statement: SELECT id, $noun_id, updated_at \
     FROM $noun~s WHERE state = '$word' ORDER BY id LIMIT $n",
    "$date $clock UTC [$big] ERROR:  duplicate key in unique index \"$noun~s_pkey\"",
    "$date $clock UTC [$big] LOG:  checkpoint wrote $n buffers ($d.$d%) in $ms s",
    "{\"t\":\"$time\",\"s\":\"I\",\"ctx\":\"conn$n\",\"msg\":\"$verb $noun\",\"attr\":{\"ms\":$n}}",
    "$date $clock  INFO $big --- [pool-$d-thread-$d] c.a.$noun.$title~Service : $verb took $n ms",
    "Mar 1$d 1$d:2$d:3$d node$d $noun~d[$big]: Started the $word $noun, $n units queued",
    "$time WARN $noun::$verb: retrying in $n ms attempt=$d id=$uuid",
];

/// The first line of a stack trace, and a frame of it: Python, Node.js, Java and Go.
pub(super) const TRACES: &[(&str, &str)] = &[
    (
        "Traceback (most recent call last):",
        "  File \"/usr/lib/python3.12/site-packages/$noun/$verb.py\", line $n, in $verb_$noun\n    \
         $noun = await self.$verb($noun, timeout=timeout)",
    ),
    (
        "TypeError: Cannot read properties of undefined (reading '$noun')",
        "    at async $title.$verb (/srv/app/node_modules/@$word/$noun/dist/$verb.js:$n:$d)",
    ),
    (
        "java.lang.IllegalStateException: $title $big is not $word",
        "\tat org.$word.$noun.$title$title.$verb$title($title.java:$n)",
    ),
    ("goroutine $n [running]:", "main.(*$title).$verb(0xc0$hex)\n\t/app/$noun/$verb.go:$n +0x$n"),
];

/// Sentences in several scripts, with the numbers and names that logs put among them.
pub(super) const NON_ASCII: &[&str] = &[
    "Die Prüfung von $file ist nach $ms Sekunden fehlgeschlagen, nächster Versuch läuft. ",
    "La requête n° $big a été traitée ; $n éléments ont été écartés. ",
    "Не удалось открыть файл $path, повторная попытка через $d секунд. ",
    "Η εργασία $big ολοκληρώθηκε με $d προειδοποιήσεις. ",
    "$n 件の文書を読み込みました。索引「$noun」を更新しています。",
    "正在同步第 $n 批数据，已用时 $ms 毫秒，剩余 $big 条记录。",
    "작업 $big 처리가 끝났으며 $n 개의 항목이 저장되었습니다. ",
    "تم حفظ $n من السجلات في $noun بنجاح. ",
    "Deployed the $word $noun 🚀 — $n checks passed ✅, “$verb” is next… ",
];
