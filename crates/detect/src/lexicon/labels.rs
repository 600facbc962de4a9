//! The words that announce personal data in a sentence. Alternatives have `|` between them.

use super::list::Words;

/// What a label announces.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Label {
    Phone,
    Call,
    Card,
    Ssn,
    NationalId,
    Bank,
    Birth,
    Wallet,
    Mac,
}

pub(crate) const PHONE_WORDS: &str = "phone|telephone|cellphone|tel|mobile|cell:|fax|\
    desk:|office:|whatsapp|msisdn|sms|hotline|landline|telefon|telefono|teléfono|telefone|celular|\
    call me|call us|call him|call her|text me|reach me|reach him|reach her|reach us|\
    ring me|contact number|my number";

/// Words that logs also use for other things. A number after one must be written in groups.
pub(crate) const CALL_WORDS: &str = "call |called|calling|dial|dialed|dialled|rang|\
    answering|contact|reached at|messages to|message to|texts to|my registered|number is";

pub(crate) const CARD_WORDS: &str = "card|creditcard|cardnumber|cc |cc:|cc=|ccn|pan|visa|\
    mastercard|amex|maestro|unionpay|jcb|diners";

pub(crate) const SSN_WORDS: &str = "ssn|ss#|itin|social security";

pub(crate) const ID_WORDS: &str = "passport|pasaporte|passeport|passaporto|reisepass|\
    travel document|driver's licen|drivers licen|driver licen|driving licen|national id|\
    national insurance|\
    identity card|identity number|identity code|id card|id number|personal id|citizen id|tax id|\
    tax number|tax file|taxpayer|steuer|idnr|social insurance|health insurance|medicare|medicaid|\
    medical record|mrn|mbi|nhs|nino|sin|tin|tfn|aadhaar|aadhar|pan card|voter id|nric|dni|nie|nif|cpf|\
    cnpj|curp|rut|pesel|personnummer|hetu|bsn|rrn|frn|kvnr|tckn|tc kimlik|codice fiscale|\
    personalausweis|cnic|emirates id";

pub(crate) const BANK_WORDS: &str = "bank account|account number|account no|acct no|\
    routing number|sort code|iban|clabe|kontonummer";

pub(crate) const WALLET_WORDS: &str = "wallet|bitcoin|btc|ethereum|solana|monero";

pub(crate) const MAC_WORDS: &str = "mac|hwaddr|ether|bssid|physical address|address is";

pub(crate) const BIRTH_WORDS: &str = "born|dob|date of birth|birth date|birthday";

/// Labels that end in a letter outside ASCII.
pub(crate) const OTHER_SCRIPTS: &[(Label, &[&str])] = &[
    (
        Label::Phone,
        &[
            "电话",
            "手机",
            "手机号",
            "电话号码",
            "手机号码",
            "電話",
            "電話番号",
            "携帯",
            "전화",
            "전화번호",
            "휴대폰",
            "телефон",
            "Телефон",
            "тел",
            "Тел",
        ],
    ),
    (Label::Card, &["卡号", "卡號", "カード番号", "카드번호", "карта", "карты"]),
    (
        Label::NationalId,
        &[
            "身份证",
            "身份证号",
            "护照",
            "护照号",
            "マイナンバー",
            "주민등록번호",
            "паспорт",
            "Паспорт",
            "ИНН",
            "СНИЛС",
            "เลขบัตรประชาชน",
        ],
    ),
];

/// Words that make a call one between programs.
pub(crate) const NOT_CALLERS: &Words = &Words::new("tool function api rpc system method remote");

/// What may stand between a label and its value. Any other word starts a new subject.
pub(crate) const FILLERS: &Words = &Words::new(
    "number numbers num no nr id code is was are of on at to for the my me us him \
    her them his their your our a this new old now back card credit debit address addr s se ce \
    nummer numero es est ist lautet ending registered phone mobile",
);

/// Words that follow a number in a signature.
pub(crate) const LINE_KINDS: &Words = &Words::new("office fax mobile cell home work phone tel");

/// Words after which a sentence gives a number.
pub(crate) const LEAD_INS: &Words = &Words::new("at on to is or and ring try use");
