//! Wrong calls.

use crate::rig::Home;
use crate::wire::Port;

#[test]
fn a_wrong_address_is_named_and_a_password_in_it_is_not_shown() {
    let (home, taken) = (Home::new(), Port::open(0));
    let (free, url) = (Port::open(0).number(), taken.url());
    for (listen, upstream, cause) in [
        ("0", "localhost:8000", "must be an http or https URL"),
        ("0", "http://ada:tulip-42@localhost:8000", "can't hold a user or a password"),
        ("127.0.0.1", &url, "must be a host and a port"),
        (&url, "http://localhost:1", "can't listen on"),
        (&free.to_string(), &format!("http://localhost:{free}"), "are the same address"),
    ] {
        home.run(&["proxy", "--listen", listen, "--upstream", upstream])
            .exits(2)
            .says(cause)
            .never_says("tulip");
    }
}
