//! Passwords that only a command or a call gives away, behind options whose names say nothing.

use std::ops::Range;

use super::extent;
use super::reader::{Form, Reader, Syntax};
use crate::finding::{Basis, Finding};
use crate::judge::placeholder::{is_location, is_placeholder};
use crate::lexicon::dictionary::VOCABULARY;
use crate::registry::DetectorId;
use crate::text::bytes::before;
use crate::text::cursor::Line;
use crate::text::markers;
use crate::text::quote::{Literal, is_quote};
use crate::text::texture::Texture;

pub(super) const SYNTAX: Syntax = Syntax { literals: &NAMES, read };

/// `sudo -S id <<< …`.
pub(super) const HERE_STRINGS: Syntax = Syntax { literals: READERS, read: here_string };

/// How many of a command's arguments are followed.
const MOST_ARGUMENTS: u8 = 64;

/// What a look at one argument counts as, in bytes of a line.
const ARGUMENT_COST: usize = 16;

/// Where a command takes its password.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// In the value of one of these options, after the user's name and this byte: `-u user:…`.
    AfterUser(&'static [&'static str], u8),
    /// Glued to this option. After a space comes something else.
    Glued(&'static str),
    /// As the value of this option.
    Apart(&'static str),
    /// As the argument at this place, not counting options.
    Place(u8),
    /// As the last argument of a call that has at least this many.
    Last(u8),
    /// As the first argument, if it is piped to one of [`READERS`].
    Piped,
}

/// What shows that a command reads a password from its input.
const READERS: &[&str] =
    &["--password-stdin", "--with-token", "sudo -S", "chpasswd", "passwd --stdin"];

/// How far after the password such a command is looked for.
const READER_BYTES: usize = 128;

const COMMANDS: &[(&str, Style)] = &[
    ("curl", Style::AfterUser(&["-u", "--user", "-U", "--proxy-user"], b':')),
    ("smbclient", Style::AfterUser(&["-U"], b'%')),
    ("sqlplus", Style::AfterUser(&[""], b'/')),
    ("mysql", Style::Glued("-p")),
    ("mysqldump", Style::Glued("-p")),
    ("mysqladmin", Style::Glued("-p")),
    ("mariadb", Style::Glued("-p")),
    ("7z a", Style::Glued("-p")),
    ("7z x", Style::Glued("-p")),
    ("unzip", Style::Apart("-P")),
    ("ipmitool", Style::Apart("-P")),
    ("openssl enc", Style::Apart("-k")),
    ("twine upload", Style::Apart("-p")),
    ("nuget push", Style::Apart("-k")),
    ("net user", Style::Place(2)),
    ("mc alias set", Style::Place(4)),
    ("echo", Style::Piped),
    ("sshpass", Style::Apart("-p")),
    ("login", Style::Apart("-p")),
    ("psexec", Style::Apart("-p")),
    ("psexec.exe", Style::Apart("-p")),
    ("mongosh", Style::Apart("-p")),
    ("mongodump", Style::Apart("-p")),
    ("mongorestore", Style::Apart("-p")),
    ("redis-cli", Style::Apart("-a")),
    ("sqlcmd", Style::Apart("-P")),
    ("mosquitto_pub", Style::Apart("-P")),
    ("mosquitto_sub", Style::Apart("-P")),
    ("ldapsearch", Style::Apart("-w")),
    ("snmpwalk", Style::Apart("-c")),
    ("snmpget", Style::Apart("-c")),
    ("gh secret set", Style::Apart("--body")),
    ("htpasswd", Style::Place(3)),
    ("vault login", Style::Place(1)),
    ("rabbitmqctl add_user", Style::Place(2)),
    ("snmp-server community", Style::Place(1)),
    ("ConvertTo-SecureString", Style::Place(1)),
    ("login(", Style::Last(2)),
    ("authenticate(", Style::Last(2)),
    // Redis's `AUTH` in the debug output and the errors of ioredis.
    ("auth([", Style::Last(1)),
    ("auth', args: [", Style::Last(1)),
    ("getConnection(", Style::Last(3)),
    ("Credential(", Style::Last(2)),
    ("Credentials(", Style::Last(2)),
    ("BasicAuth(", Style::Last(2)),
    ("DigestAuth(", Style::Last(2)),
    ("NtlmAuth(", Style::Last(2)),
    ("PDO->__construct(", Style::Last(3)),
    ("jwt.sign(", Style::Last(2)),
    ("SecretStr(", Style::Last(1)),
];

/// A small hash of the last three bytes of a command's name.
const fn ending([first, second, third]: [u8; 3]) -> usize {
    (first as usize * 31 * 31 + second as usize * 31 + third as usize) % 2048
}

/// Whether some command's name has an [`ending`].
static ENDINGS: [bool; 2048] = {
    let (mut endings, mut commands) = ([false; _], COMMANDS);
    while let [(name, _), later @ ..] = commands {
        if let Some(last) = name.as_bytes().last_chunk() {
            endings[ending(*last)] = true;
        }
        commands = later;
    }
    endings
};

const NAMES: [&str; COMMANDS.len()] = {
    let (mut names, mut index) = ([""; _], 0);
    while index < names.len() {
        names[index] = COMMANDS[index].0;
        index += 1;
    }
    names
};

/// A command whose arguments are being read.
#[derive(Clone, Copy)]
pub(crate) struct Command {
    name: &'static str,
    style: Style,
    /// The arguments so far, and those of them that are no options.
    arguments: u8,
    places: u8,
    /// The last argument was the option that takes the password.
    is_next: bool,
}

impl Command {
    fn new(&(name, style): &(&'static str, Style)) -> Self {
        Self { name, style, arguments: 0, places: 0, is_next: false }
    }

    /// Reads one item of a list, which may name a command or be an argument of the `open` one.
    #[inline]
    pub(crate) fn item(open: &mut Option<Self>, item: &[u8], out: &mut Vec<Finding>) {
        if let Some(command) = open {
            let found = command.argument(item, 0..item.len());
            if found.is_some() || command.arguments == MOST_ARGUMENTS {
                *open = None;
            }
            out.extend(found);
        }
        if item.last_chunk().is_some_and(|last| ENDINGS[ending(*last)]) {
            let is_named =
                |name: &str| matches!(item.strip_suffix(name.as_bytes()), Some([] | [.., b'/']));
            *open = COMMANDS.iter().find(|command| is_named(command.0)).map(Self::new).or(*open);
        }
    }

    /// The password, if `text[argument]` holds it.
    fn argument(&mut self, text: &[u8], argument: Range<usize>) -> Option<Finding> {
        let (word, was_next) = (&text[argument.clone()], std::mem::take(&mut self.is_next));
        let is_option = word.starts_with(b"-");
        self.arguments = self.arguments.saturating_add(1);
        self.places = self.places.saturating_add((!is_option).into());
        let mut after = |option: &str| {
            let rest = word.strip_prefix(option.as_bytes())?;
            self.is_next = rest.is_empty();
            Some(argument.end - rest.strip_prefix(b"=").unwrap_or(rest).len()..argument.end)
        };
        let password = match self.style {
            Style::AfterUser(options, sign) => {
                let login = if was_next {
                    argument.clone()
                } else {
                    options.iter().find_map(|option| after(option))?
                };
                after_user(text, login, sign)?
            }
            Style::Glued(_) if was_next => argument,
            // `-p3306:3306` publishes a container's port.
            Style::Glued(option) => word
                .strip_prefix(option.as_bytes())
                .map(|rest| argument.end - rest.len()..argument.end)
                .filter(|rest| {
                    !text[rest.clone()].iter().all(|byte| matches!(byte, b'0'..=b':'))
                })?,
            Style::Apart(_) if was_next && !is_option => argument,
            Style::Apart(option) => {
                after(option).filter(|rest| Texture::of(&text[rest.clone()]).is_mixed())?
            }
            Style::Place(place) if place == self.places && !is_option && is_mixed(word) => argument,
            Style::Last(least)
                if self.arguments >= least
                    && is_quote(before(text, argument.start))
                    && matches!(text[argument.end..], [quote, b')', ..] | [quote, b' ', b']', ..] if is_quote(quote))
                    && !VOCABULARY.has_all(word) =>
            {
                argument
            }
            Style::Piped if self.places == 1 && !is_option && is_piped(&text[argument.end..]) => {
                argument
            }
            Style::Place(_) | Style::Last(_) | Style::Piped => return None,
        };
        let is_harmless =
            is_placeholder(&text[password.clone()]) || is_location(&text[password.clone()]);
        (!is_harmless).then(|| Finding::new(password, DetectorId::SECRET, Basis::SecretName))
    }
}

fn is_piped(rest: &[u8]) -> bool {
    let line = &rest[..rest.len().min(READER_BYTES)];
    line.iter().find(|byte| !b"\"'\\ ".contains(byte)) == Some(&b'|')
        && READERS.iter().any(|reader| memchr::memmem::find(line, reader.as_bytes()).is_some())
}

fn is_mixed(word: &[u8]) -> bool {
    let grade = Texture::of(word);
    word.len() >= 6 && grade.is_mixed() && grade.spaces == 0
}

/// The password of `user:password`, or of `user/password@database`.
fn after_user(text: &[u8], login: Range<usize>, sign: u8) -> Option<Range<usize>> {
    let user = markers::find(&text[login.clone()]).next().map_or(0, |mask| mask.end);
    let start =
        login.start + user + memchr::memchr(sign, &text[login.start + user..login.end])? + 1;
    match sign {
        // An API key stands in for the user, with no password.
        b':' if start == login.end => Some(login.start..start - 1),
        b'/' => Some(start..start + memchr::memrchr(b'@', &text[start..login.end])?),
        _ => Some(start..login.end),
    }
}

/// Reads the arguments of the command whose name stands at `name`, in a shell's syntax or a list's.
fn read(reader: &mut Reader<'_>, line: Line<'_>, name: Range<usize>) {
    let row =
        COMMANDS.iter().find(|row| row.0.as_bytes().eq_ignore_ascii_case(line.get(name.clone())));
    let Some(mut command) = row.map(Command::new) else { return };
    let is_call = matches!(command.style, Style::Last(_));
    let at = name.end + usize::from(!is_call && is_quote(line.byte(name.end)));
    if (is_call || matches!(line.after(at), [b' ' | b',', ..]))
        && command.read(reader, line.from(at))
    {
        reader.continue_on_next_lines(command, line);
    }
}

impl Form for Command {
    fn read(&mut self, reader: &mut Reader<'_>, line: Line<'_>) -> bool {
        let mut at = line.start;
        while self.arguments < MOST_ARGUMENTS {
            at = line.run(at, |byte| byte == b' ' || byte == b',');
            let is_glued =
                matches!(line.after(at), [b'-', b'p', b'"' | b'\'', b'!'..=b'+' | b'-'..=0xff, ..]);
            self.is_next |= is_glued;
            let start = at + 2 * usize::from(is_glued);
            let (argument, end) = match (Literal::at(line, start), line.after(start)) {
                // The next key of an object.
                (Some(literal), _) if line.byte(literal.end) == b':' => return false,
                (Some(literal), _) => (literal.contents, literal.end),
                (None, b"\\") => return true,
                (None, []) => {
                    return matches!(line.before(at), [.., b'"' | b'\'', b','])
                        || line.bytes() == b",";
                }
                (None, [..b' ' | b'|' | b'&' | b';' | b')' | b']' | b'}', ..]) => return false,
                (None, _) if self.name.ends_with('(') && line.has(start, self.name.as_bytes()) => {
                    return false;
                }
                (None, _) => {
                    let end = extent::word(line, start, None);
                    (start..end, end.max(start + 1))
                }
            };
            if let Some(found) = self.argument(&line, argument.clone()) {
                reader.out.push(found);
                return false;
            }
            // The same command again is read from its own name.
            if line.get(argument) == self.name.as_bytes() {
                return false;
            }
            line.charge(ARGUMENT_COST);
            at = end;
        }
        false
    }
}

fn here_string(reader: &mut Reader<'_>, line: Line<'_>, command: Range<usize>) {
    let Some(sign) = line.up_to(command.end + READER_BYTES).find(command.end, b"<<<") else {
        return;
    };
    let at = line.blanks(sign + 3);
    let value = Literal::at(line, at)
        .map_or_else(|| at..extent::word(line, at, None), |literal| literal.contents);
    if !is_placeholder(line.get(value.clone())) {
        reader.out.push(Finding::new(value, DetectorId::SECRET, Basis::SecretName));
    }
}
