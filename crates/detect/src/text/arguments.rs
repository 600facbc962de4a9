//! The options of a command line, with their values.

/// Each value on a command line, with the name that it stands under: the option before it, or what
/// precedes its `=`. An argument that has both comes twice.
pub fn options(arguments: &[Vec<u8>]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let previous = [&[][..]].into_iter().chain(arguments.iter().map(Vec::as_slice));
    previous.zip(arguments).flat_map(|(previous, argument)| {
        let has_option =
            previous.starts_with(b"-") && !previous.contains(&b'=') && !argument.starts_with(b"-");
        // Read as text, a value would end at its first space.
        let equals = memchr::memchr(b'=', argument)
            .filter(|&at| argument[..at].iter().all(|&it| it > b' ' && !b"/:".contains(&it)));
        let assigned = equals.map(|at| (&argument[..at], &argument[at + 1..]));
        assigned.into_iter().chain([(if has_option { previous } else { &[] }, &argument[..])])
    })
}
