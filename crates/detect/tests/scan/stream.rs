//! Text that arrives in chunks.

use fastrand::Rng;

use crate::support::{Stream, expand, random, unmarked};

const LOG: &str = "start é\n 10%\r 90% token=«$R»\r\n\x1b[1mpassword\x1b[0m=«tulip»\n\
    <BEGIN>\n«$B»\r\n«$B»\n«ab1=»\n-----END PRIVATE KEY-----\n$B\n\
    ERROR  token=«$R»  app.py:1\n       «$R»\n       «x7Qz» refused\n\
    ERROR  sent Bearer\n       «$R» upstream\nurl=ftp://a:«tulip»@host\n\n\
    login password='«maple otter»' saw «k3v9x0qa» last";

fn rig() -> Stream {
    let mut rig = Stream::default();
    rig.known.learn(b"k3v9x0qa");
    rig
}

#[test]
fn the_output_does_not_depend_on_the_chunks() {
    let mut rng = Rng::with_seed(6);
    for largest in [1, 2, 7, 40, 200, 5000].repeat(10) {
        let (expected, mut rig) = (expand(LOG, &mut rng), rig());
        let text = unmarked(&expected);
        let mut rest = text.as_bytes();
        while let Some(chunk) = rest
            .split_off(..rng.usize(1..=largest).min(rest.len()))
            .filter(|chunk| !chunk.is_empty())
        {
            rig.push(chunk);
        }
        assert_eq!(rig.finish(), expected);
    }
}

#[test]
fn no_secret_survives_a_pause_at_any_byte() {
    let expected = expand(LOG, &mut Rng::with_seed(7));
    let text = unmarked(&expected);
    for cut in 0..text.len() {
        let mut rig = rig();
        rig.push(&text.as_bytes()[..cut]);
        rig.pause();
        rig.push(&text.as_bytes()[cut..]);
        let output = rig.finish();
        assert_eq!(unmarked(&output), text);
        // One or two characters are too few to count as the start of a known value.
        let pairs = is_masked(&output).zip(is_masked(&expected));
        let shown = pairs.filter(|&(got, wanted)| wanted && !got).count();
        let most = if text.as_bytes()[..cut].ends_with(b" k")
            || text.as_bytes()[..cut].ends_with(b" k3")
        {
            2
        } else {
            0
        };
        assert!(shown <= most, "cut at {cut}: {output}");
    }
}

/// For each character that isn't white space, whether it is between marks.
fn is_masked(marked: &str) -> impl Iterator<Item = bool> {
    let parts = marked.split(['«', '»']).zip([false, true].into_iter().cycle());
    parts.flat_map(|(part, is_masked)| {
        part.chars().filter(|it| !it.is_whitespace()).map(move |_| is_masked)
    })
}

#[test]
fn a_pause_releases_all_but_a_word_that_begins_a_secret() {
    for (text, released) in [
        ("Continue? ", "Continue? "),
        ("Continue?", "Continue?"),
        ("Password:", "Password:"),
        ("Loading...", "Loading..."),
        ("[==>  ] 50%", "[==>  ] 50%"),
        ("\x1b[1mName:\x1b[0m", "\x1b[1mName:\x1b[0m"),
        ("索引", "索引"),
        ("Enter the code WDJB-MJHT", "Enter the code WDJB-MJHT"),
        ("using ghp_a1", "using "),
        ("Paste the token here:", "Paste the token here:"),
        ("password: correct horse ", "password: "),
        ("at ftp://a:b!", "at ftp://a:"),
    ] {
        let mut rig = Stream::default();
        rig.push(text.as_bytes());
        assert_eq!((rig.pause(), rig.finish()), (released.into(), text.into()));
    }
}

#[test]
fn a_folded_line_waits_for_the_next_or_for_a_pause() {
    let (first, second) = ("ERROR    ftp://the-reader:«tulip»  \n", "         «42»@host\n");
    let mut rig = Stream::default();
    rig.push(unmarked(first).as_bytes());
    rig.push(unmarked(second).as_bytes());
    assert_eq!(rig.output, [first, second].concat().as_bytes());
    rig.push(unmarked(first).as_bytes());
    assert!(rig.pause().ends_with(&unmarked(first)));
}

#[test]
fn a_line_of_any_length_is_released_in_parts() {
    let mut rng = Rng::with_seed(8);
    for filler in ["elm oak ", "elm,oak,"] {
        let line: String = (0..30_000)
            .map(|_| {
                format!("{}token='«{}»',", filler.repeat(rng.usize(..12)), random(&mut rng, 30))
            })
            .collect();
        let (mut rig, text) = (Stream::default(), unmarked(&line));
        text.as_bytes().chunks(50_000).for_each(|chunk| rig.push(chunk));
        assert!(rig.output.len() + (1 << 20) > text.len() && text.len() > 2 << 20);
        assert!(rig.finish() == line);
    }
}

#[test]
fn a_secret_too_long_to_hold_is_still_masked() {
    let mut rig = Stream::default();
    rig.push(format!("token={}", random(&mut Rng::with_seed(9), 1_300_000)).as_bytes());
    rig.push(b" next\n");
    assert_eq!(rig.finish().split(['«', '»']).step_by(2).collect::<String>(), "token= next\n");
}
