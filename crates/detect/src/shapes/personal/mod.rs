//! Personal data.

mod card;
mod checksum;
pub(super) mod email;
mod groups;
pub(super) mod iban;
pub(super) mod labels;
pub(super) mod national;
pub(super) mod numbers;
pub(super) mod person;
mod phone;
pub(super) mod street;
pub(super) mod wallet;
