//! The forms in which a name and its value are written, one in each file.
//!
//! A form that starts at a literal of its own is listed here. One that starts at any sensitive
//! name is listed in `pairs.rs`.

mod aligned;
mod binary;
mod brackets;
pub(crate) mod commands;
mod contacts;
pub(crate) mod dump;
mod entity_framework;
mod extent;
pub(crate) mod folded;
pub(crate) mod foreign_prose;
mod hl7;
mod html;
mod indent;
mod key;
mod link;
pub(crate) mod margin;
mod markup;
mod next_line;
pub(crate) mod pairs;
mod parameters;
mod path;
pub(crate) mod pgpass;
mod playwright;
pub(crate) mod private_key;
mod prose;
pub(crate) mod reader;
mod rejected;
mod rows;
mod section;
mod sql;
mod stack;
mod table;
mod traceback;
mod value;
mod verbs;
pub(crate) mod web;
pub(crate) mod wrapped;
mod xml_rpc;

pub(crate) const SYNTAXES: &[reader::Syntax] = &[
    commands::SYNTAX,
    commands::HERE_STRINGS,
    contacts::ATTENDEES,
    contacts::CARDS,
    dump::BUFFERS,
    dump::OFFSETS,
    entity_framework::SYNTAX,
    hl7::SYNTAX,
    html::SYNTAX,
    path::SYNTAX,
    pgpass::SYNTAX,
    private_key::SYNTAX,
    rejected::DUPLICATES,
    rejected::FIELDS,
    rejected::VALUES,
    sql::DETAILS,
    sql::STATEMENTS,
    verbs::BASIC,
    verbs::CHALLENGES,
    verbs::LOGINS,
    xml_rpc::SYNTAX,
];
