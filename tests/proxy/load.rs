//! Many connections at once.

use std::fs;

use serde_json::json;

use crate::link::*;
use crate::rig::{HUSH, Home};
use crate::wire::{Port, Wire};

/// A proxy that starts with this `ulimit`.
fn limited(ulimit: &str) -> Link {
    let (home, upstream) = (Home::new(), Port::open(0));
    let script =
        format!(r#"ulimit {ulimit}; exec "$0" proxy --listen 0 --upstream {}"#, upstream.url());
    let mut command = home.program("sh", &["-c", &script, HUSH]);
    Link { proxy: Proxy::spawn(home, &mut command), upstream }
}

fn resident_mib(proxy: &Proxy) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", proxy.process.id())).unwrap();
    let kib = status.split("VmRSS:").nth(1).unwrap().split_whitespace().next().unwrap();
    kib.parse::<u64>().unwrap() / 1024
}

#[test]
fn a_thousand_streams_stay_apart_and_leave_nothing_behind() {
    let mut own = rustix::process::getrlimit(rustix::process::Resource::Nofile);
    own.current = own.maximum;
    rustix::process::setrlimit(rustix::process::Resource::Nofile, own).unwrap();
    // The usual soft limit, which is too low for both sides of them all.
    let link = limited("-Sn 1024");
    let port = link.proxy.port();
    let round = |round: usize| {
        let secret = |number: usize| {
            format!("{:016x}", (round * 1000 + number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15))
        };
        let (mut clients, mut servers) = (Vec::new(), Vec::new());
        for batch in 0..10 {
            for number in batch * 100..batch * 100 + 100 {
                clients.push(Wire::connect(port));
                let head =
                    format!("{POST}\nauthorization: Bearer {}\nx-number: {number}", secret(number));
                clients[number].message(&head, &call(json!({})));
            }
            servers.extend((0..100).map(|_| link.upstream.accept()));
        }
        for server in &mut servers {
            let number = server.read().0.get("x-number").unwrap().parse().unwrap();
            server.begin_events();
            server.send_chunk(&log_event(&format!("client {number} has {}", secret(number))));
        }
        for (number, client) in clients.iter_mut().enumerate() {
            client.head();
            assert_eq!(
                client.chunk().unwrap(),
                log_event(&format!("client {number} has [REDACTED:known_value]"))
            );
        }
        let resident = resident_mib(&link.proxy);
        drop(clients);
        servers.iter_mut().for_each(Wire::ends);
        resident
    };
    let resident = [0, 1, 2, 3, 4].map(round);
    assert!(resident[4] < 150 && resident[4] <= resident[2] + 12, "{resident:?} MiB");
}

#[test]
fn a_connection_past_the_limit_gets_a_503() {
    let link = limited("-n 104");
    let mut streams: Vec<_> = (0..4).map(|_| link.stream(POST, "{}")).collect();
    let mut late = link.proxy.send(POST, "{}");
    let head = late.head();
    assert_eq!((head.status(), head.get("retry-after")), (503, Some("1")));

    streams.drain(..).for_each(|(client, mut server)| {
        drop(client);
        server.ends();
    });
    link.still_works();
}
