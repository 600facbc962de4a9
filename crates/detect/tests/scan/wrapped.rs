//! Messages that are laid out in a column, as Python's `rich` does.

use fastrand::Rng;

use crate::support::{Stream, expand, unmarked, unmasked_words};

const WIDTH: usize = 80;
const INDENT: usize = 29;

/// Breaks at spaces, and gives a word that is wider than the column lines of its own.
fn wrap(message: &str, width: usize) -> Vec<String> {
    let mut lines = vec![String::new()];
    for piece in message.split(' ').flat_map(|word| word.as_bytes().chunks(width)) {
        let (piece, last) =
            (str::from_utf8(piece).expect("ASCII"), lines.last_mut().expect("a line"));
        match last.len() {
            0 => *last += piece,
            length if length + 1 + piece.len() <= width => *last += &format!(" {piece}"),
            _ => lines.push(piece.into()),
        }
    }
    lines
}

fn record(message: &str, file: &str, is_coloured: bool) -> String {
    let paint =
        |text: &str| if is_coloured { format!("\x1b[2m{text}\x1b[0m") } else { text.into() };
    let link = |text: &str| match is_coloured {
        true => format!("\x1b]8;id=1;file:///srv/{file}\x1b\\{}\x1b]8;;\x1b\\", paint(text)),
        false => text.into(),
    };
    let width = WIDTH - INDENT - file.len() - " :12".len();
    let lines = wrap(message, width).into_iter().enumerate().map(|(index, line)| {
        let (left, right) = match index {
            0 => ("[01/02/26 10:00:00] INFO", link(file) + &paint(":") + &link("12")),
            _ => ("", paint(&" ".repeat(file.len() + 3))),
        };
        let (start, end) = line.split_at(line.len() * 3 / 4);
        let padding = " ".repeat(width - line.len());
        format!("{}{start}{}{padding} {right}\n", paint(&format!("{left:INDENT$}")), paint(end))
    });
    lines.collect()
}

fn panel(message: &str) -> String {
    wrap(message, 40).iter().map(|line| format!("│ {line:40} │\n")).collect()
}

/// What is left to read of `text` when it arrives in chunks of this size.
fn visible(text: &str, chunk: usize) -> String {
    let mut stream = Stream::default();
    stream.known.learn(b"k3v9x0qa-maple");
    text.as_bytes().chunks(chunk).for_each(|bytes| stream.push(bytes));
    let output = stream.finish();
    assert_eq!(unmarked(&output), text);
    unmasked_words(&output.replace("\x1b[2m", "").replace("\x1b[0m", ""))
}

#[test]
fn no_piece_of_a_wrapped_secret_is_left() {
    let mut rng = Rng::with_seed(14);
    for case in [
        "postgresql://reporting-reader:«$R!*$R»@db.example.org/shop",
        "https://example.org/v1/search?q=elm&access_token=«$R$R»&page=2",
        "https://example.org/hooks/build/«k3v9x0qa-maple»/run",
        "{'Authorization': 'Bearer «$R$R$R»'}",
        "password='«walnut harbour lantern otter»'",
        "Cookie: a=«7»; sid=«Tiger7397!X»",
        "with card «4532 0151 1283 0366» now",
    ] {
        for lead in 1..40 {
            let case = expand(case, &mut rng);
            let secret = case.rsplit(['«', '»']).nth(1).unwrap().replace(' ', "");
            let message =
                format!("{} {} refused", &"and then ".repeat(5)[..lead].trim(), unmarked(&case));
            for text in [
                record(&message, "server.py", false),
                record(&message, "tool_manager.py", true),
                panel(&message),
            ] {
                let whole = visible(&text, usize::MAX);
                let is_left = |at: usize| whole.contains(&secret[at..at + 4]);
                assert!(!(0..=secret.len() - 4).any(is_left), "{text}\n{whole}");
                assert_eq!(visible(&text, 7), whole, "{text}");
            }
        }
    }
}

#[test]
fn the_words_around_a_wrapped_secret_stay() {
    let message =
        expand("sent {'api_key': '$R$R'} and token=$R$R upstream", &mut Rng::with_seed(15));
    let left = visible(&record(&message, "server.py", false), 7);
    assert_eq!(left, "[01/02/2610:00:00]INFOsent{'api_key':server.py:12''}andtoken=upstream");
}

#[test]
fn a_word_as_wide_as_a_pipe_goes_on_with_no_margin() {
    let message = expand("token=$R$R$R$R$R$R refused", &mut Rng::with_seed(16));
    let text = wrap(&message, WIDTH).join("\n") + "\n";
    assert_eq!([visible(&text, 7), visible(&text, usize::MAX)], ["token=refused"; 2]);
}

#[test]
fn a_pipe_wide_line_is_followed_after_any_line_break() {
    let message = expand("token=$R$R$R$R$R$R refused", &mut Rng::with_seed(17));
    let text = format!("start\r\n{}\r\n", wrap(&message, WIDTH).join("\r\n"));
    assert_eq!([visible(&text, 7), visible(&text, usize::MAX)], ["starttoken=refused"; 2]);
}
