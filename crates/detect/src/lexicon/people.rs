//! The words around people's names and addresses.

use super::list::Words;

/// What stands before a name, as it is searched for.
pub(crate) const TITLES: &str =
    "Dr. |Dr |Mr. |Mr |Mrs. |Mrs |Ms. |Miss |Prof. |Professor |Herr |Frau |Mme |Sra. ";
pub(crate) const INTRODUCTIONS: &str = "name is ";

/// Words in lower case that join the parts of a name.
pub(crate) const PARTICLES: &Words =
    &Words::new("van von de der den del della di da das dos du la le ter ten bin ibn al el");

/// First words of places and products that are also given names.
pub(crate) const NOT_GIVEN: &Words =
    &Words::new("san santa santo saint los las sao são new sri hong tel abu costa puerto addis");

/// The words that an address is found from.
pub(crate) const STREET_KINDS: &str = "Street|St.|St,|St |Avenue|Ave|Road|Rd.|Rd,|Dr.|Way|Place|Boulevard|Blvd|Lane|Drive|\
    Court|Terrace|Parkway|Highway|Crescent|Plaza|PO Box|P.O. Box|Rue|Calle|Avenida|Rua|Piazza|Viale";

/// The kinds that come before the street's name.
pub(crate) const LEADING_STREET_KINDS: &Words = &Words::new("Rue Calle Avenida Rua Piazza Viale");

/// Words that make a drive a disk, and a place or a way no street.
pub(crate) const NOT_STREET_NAMES: &Words =
    &Words::new("google shared hard flash usb team my one two in network");

/// Words before the number of a flat.
pub(crate) const DWELLINGS: &Words = &Words::new("apt apartment suite ste unit flat");
