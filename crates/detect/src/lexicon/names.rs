//! The words that names are made of.

use super::meaning::{Field, Kind};

/// Phrases that end a name, or come close to its end. The longest one wins, so `public key` makes
/// an exception to `key`.
///
/// The anchor pass looks for what follows a `+`, and for what follows a `!` as a whole word. A
/// phrase with neither holds one that has a mark.
pub(crate) const PHRASES: &[(Kind, &str)] = &[
    (
        Kind::Password,
        "+password, passwords, password digest, +passwd, +passphrase, +pass phrase, pass word, +passcode, +pwd, +community string, snmp community, \
         +pswd, +psw, +pword, +psk, db pass, user pass, \
         admin pass, root pass, smtp pass, mail pass, email pass, ftp pass, \
         redis pass, mysql pass, pg pass, auth pass, store pass, key pass, require pass, \
         ssh pass, +masterauth, +rootpw, +bindpw, +identified by, +secure string, \
         +mnemonic phrase, +seed phrase, +recovery phrase, secret answer, +security answer",
    ),
    (Kind::Pass, "!pass, !pw"),
    (
        Kind::Secret,
        "+secret, secrets, credentials, credential, creds, api key, api keys, access key, \
         secret key, private key, priv key, auth key, app key, application key, account key, \
         master key, signing key, encryption key, license key, licence key, subscription key, \
         service key, client key, consumer key, shared key, session key, admin key, hmac key, \
         authentication key, \
         secret key base, service role key, access token, auth token, api token, refresh token, \
         id token, bearer token, session token, security token, private token, bot token, \
         oauth token, personal token, secret token, authentication token, authorization token, \
         +code verifier, basic auth, +saml response, +recovery codes, \
         +backup codes, auth user info",
    ),
    (
        Kind::Handle,
        "confirm token, confirmation token, approval token, approve token, consent token, \
         preview token, undo token, operation token",
    ),
    (
        Kind::Token,
        "+token, +authz, +auth, +oauth, +bearer, +jwt,  +cred, authentication, auth code, \
         authorization code, access code, recovery code, backup code, device code, +salt, +csrf, +xsrf",
    ),
    (
        Kind::VagueSecret,
        "keys, tokens, +signature, !sig, +hmac,  +pepper, !pat, !sas, !license, !licence, \
         !access, !private, !api, secret id, +dsn, !webhook, +totp, +mnemonic, +honeycomb team, \
         +header value",
    ),
    (Kind::Key, "+key"),
    (Kind::Query, "!code, !ticket, !appid"),
    (
        Kind::Pin,
        "!pin, +otp, +pin code, otp code, totp code, mfa code, verification code, sms code, +one time code",
    ),
    (
        Kind::Session,
        "+session, session id, +sess id, !sid, +jsessionid, +phpsessid, session identifier",
    ),
    (Kind::Authorization, "authorization, authorisation, auth header, authorization header"),
    (Kind::Cookie, "+cookie, cookies, cookie header, cookie jar"),
    (
        Kind::Descriptive,
        "public key, pub key, publishable key, primary key, foreign key, sort key, partition key, \
         range key, hash key, row key, cache key, idempotency key, object key, s3 key, file key, \
         routing key, lookup key, dedup key, group key, shard key, message key, issue key, \
         project key, host key, site key, unique key, index key, map key, storage key, lock key, \
         restore keys, cache keys, public keys, websocket key, registry key, partial key, \
         cancellation token, cancel token, \
         idempotency token, change token, lock token, max token, input token, \
         output token, total token, per token, first token, eos token, bos token, pad token, \
         unk token, stop token, unexpected token, proxy pass, render pass, first pass, \
         by pass, compass, www authenticate, last access, public signature, method signature, \
         type signature, thought signature, gpio pin, gpg key, \
         service full name, repo full name, type full name, class full name, file full name, country code, status code, error code",
    ),
    (
        Kind::Id,
        "page token, next token, continuation token, pagination token, progress token, \
         sync token, resume token, cursor token, request token, public key token",
    ),
    (Kind::Version, "version, versions, ver, release, build, revision, firmware"),
    (
        Kind::Personal(Field::Person),
        "+first name, +last name, +middle name, +given name, +family name, +maiden name, \
         +surname, !sn, +forename, +full name, +legal name, +real name, +patient name, \
         +customer name, +contact name, +employee name, +holder name, +card holder, card holder name, +name on card",
    ),
    // FHIR's names for the parts of a name.
    (Kind::Personal(Field::MaybePerson), "!family, !given"),
    (
        Kind::Personal(Field::Birth),
        "+date of birth, +birth date, +birth day, +dob, !bday, !born, +birth year, +year of birth",
    ),
    (
        Kind::Personal(Field::Address),
        "+street, street address, +home address, +postal address, +mailing address, \
         +billing address, +shipping address, +delivery address, +residential address, +address line, \
         +postal code, +postcode, zip code, +zipcode, +billing zip, +shipping zip",
    ),
    (
        Kind::Personal(Field::MaybeAddress),
        "+address, !addr, +adresse, +indirizzo, +endereço, +dirección",
    ),
    (Kind::Personal(Field::Email), "+email, !mail, email address, mail address"),
    (Kind::Personal(Field::CardCode), "+cvv, +cvc, security code, card code"),
    (
        Kind::Personal(Field::Card),
        "!card, +card number, +credit card, +debit card, !pan, +cc number, +ccnum",
    ),
    (
        Kind::Personal(Field::Phone),
        "+phone, +telephone, !tel, +mobile, +cellphone, +fax, +msisdn, \
         !cell, +whatsapp, +landline, +contact number",
    ),
    (Kind::Personal(Field::Ssn), "+ssn, +social security"),
    (Kind::Personal(Field::Iban), "+iban"),
    (
        Kind::Personal(Field::NationalId),
        "+passport, +national id, +national insurance, +nino, +tax id, +tax number, +taxpayer id, \
         +driver license, +drivers license, +driver licence, +drivers licence, +driving licence, \
         +nhs number, +ni number, +aadhaar, +cpf, +id card, +identity card, +identity number, \
         +personal id, +citizen id, +social insurance, +medicare, +medicaid, +nric, !dni, +cnpj, \
         +curp, +pesel, +personnummer, !bsn",
    ),
    (
        Kind::Personal(Field::Account),
        "+bank account, +account number, +routing number, +mrn, +medical record, +imei, \
         +account no, +acct no, +sort code",
    ),
    // Other languages that are written in Latin letters. Accents are optional.
    (
        Kind::Password,
        "+passwort, +kennwort, +senha, +contraseña, +contrasenya, +mot de passe, +palavra passe, \
         +wachtwoord, +hasło, +heslo, +lösenord, +passord, +adgangskode, +salasana, +jelszó, \
         +şifre, +kata sandi, +mat khau, clave de acceso",
    ),
    (
        Kind::Secret,
        "+secreto, +segredo, +segreto, +geheimnis, clave secreta, clave privada, clave api, \
         chave secreta, chave privada, chave api, chave de api, +clé secrète, +clé privée, \
         +clé api, +credenciales, +credenciais, +zugangsdaten, token de acceso, token de acesso",
    ),
    (Kind::Token, "+clave, +jeton, +parola, +mdp"),
    (Kind::VagueSecret, "+chave, +chiave, +schlüssel, +schluessel"),
    (
        Kind::Personal(Field::Person),
        "+apellido, apellidos, +nombre completo, +sobrenome, +nome completo, +prénom, \
         +nom de famille, +vorname, +nachname, +familienname, +cognome, +voornaam, +achternaam, \
         +nazwisko, +nama lengkap",
    ),
    (
        Kind::Personal(Field::Birth),
        "+fecha de nacimiento, +fecha nacimiento, +data de nascimento, +data nascimento, \
         +date de naissance, +date naissance, +data di nascita, +geburtsdatum, +geboortedatum, \
         +tanggal lahir",
    ),
    (Kind::Personal(Field::Address), "+domicilio, +anschrift, +straße, +strasse, +logradouro"),
    (Kind::Personal(Field::Card), "+tarjeta, +cartão, +carte bancaire, +kartennummer"),
    (
        Kind::Personal(Field::Phone),
        "+teléfono, +telefone, +telefon, +telefonnummer, +celular, +móvil, +handynummer",
    ),
    (
        Kind::Personal(Field::NationalId),
        "+pasaporte, +passaporte, +passeport, +reisepass, +ausweisnummer, +codice fiscale",
    ),
];

/// The private members of a JSON Web Key.
pub(crate) const KEY_PARTS: &[&str] = &["d", "p", "q", "dp", "dq", "qi", "k"];

/// Endings that count even when glued to the word before them, as in `PGPASSWORD`.
pub(crate) const GLUED: &[(&str, Kind)] = &[
    ("password", Kind::Password),
    // What is left of `password` when a logger elides the middle of a long text.
    ("sword", Kind::Pass),
    ("passwd", Kind::Password),
    ("passwort", Kind::Password),
    ("pwd", Kind::Password),
    ("secret", Kind::Secret),
    ("apikey", Kind::Secret),
    ("token", Kind::Token),
    ("key", Kind::VagueSecret),
];

/// What a word does to the phrase before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Suffix {
    /// It names the same thing: `password_value`.
    Neutral,
    /// It names a fact about it: `password_file`.
    Metadata,
    /// It names a fact about it, or whose it is: `password_database`.
    Owner,
    /// It names a handle on it, or a measure: `key_id`.
    Id,
    Unknown,
}

pub(crate) fn tail(word: &[u8]) -> Suffix {
    match word {
        b"value" | b"values" | b"val" | b"data" | b"raw" | b"plain" | b"plaintext" | b"text"
        | b"str" | b"string" | b"base" | b"b" | b"v" | b"s" | b"n" | b"hex" | b"encoded"
        | b"hash" | b"number" | b"num" | b"no" | b"nr" | b"new" | b"old" | b"current"
        | b"confirm" | b"confirmation" | b"prod" | b"production" | b"dev" | b"staging"
        | b"test" | b"live" | b"provided" | b"primary" | b"work" | b"nueva" | b"nova"
        | b"actual" | b"atual" | b"usuario" | b"utilisateur" => Suffix::Neutral,
        b"user" | b"login" | b"owner" | b"region" | b"tenant" | b"project" | b"database"
        | b"profile" => Suffix::Owner,
        b"names" | b"type" | b"kind" | b"dir" | b"directory" | b"folder" | b"location" | b"url"
        | b"uri" | b"link" | b"endpoint" | b"host" | b"hostname" | b"domain" | b"port" | b"ref"
        | b"prefix" | b"suffix" | b"hint" | b"count" | b"length" | b"len" | b"at" | b"expires"
        | b"expiry" | b"expiration" | b"expired" | b"username" | b"email" | b"scope"
        | b"scopes" | b"provider" | b"providers" | b"method" | b"algorithm" | b"alg"
        | b"status" | b"source" | b"description" | b"title" | b"label" | b"format" | b"pattern"
        | b"regex" | b"message" | b"error" | b"errors" | b"exception" | b"issuer" | b"audience"
        | b"model" | b"sock" | b"country" | b"address" | b"sub" | b"iss" | b"aud" | b"jti"
        | b"policy" | b"min" | b"max" | b"minimum" | b"maximum" | b"limit" | b"reset"
        | b"change" | b"changed" | b"required" | b"enabled" | b"disabled" | b"attempts"
        | b"retries" | b"strength" | b"history" | b"field" | b"prompt" | b"placeholder"
        | b"manager" | b"store" | b"storage" | b"helper" | b"backend" | b"engine" | b"encoder"
        | b"hasher" | b"encoding" | b"encryption" | b"scheme" | b"strategy" | b"mode" | b"ttl"
        | b"timeout" | b"lifetime" | b"age" | b"days" | b"seconds" | b"interval" | b"rotation"
        | b"header" | b"env" | b"var" | b"variable" | b"param" | b"option" | b"options"
        | b"command" | b"cmd" | b"fd" | b"stdin" | b"callback" | b"handler" | b"class"
        | b"validation" | b"validator" | b"validators" | b"check" | b"cache" | b"namespace"
        | b"scanning" | b"last" | b"used" | b"protected" | b"chain" | b"usage" => Suffix::Metadata,
        b"id" | b"ids" | b"uuid" | b"fingerprint" | b"thumbprint" | b"sha" | b"md" | b"digest"
        | b"checksum" | b"integrity" | b"commit" | b"etag" | b"kid" | b"challenge" | b"nonce"
        | b"cursor" | b"state" | b"after" | b"before" | b"next" | b"name" | b"file"
        | b"filename" | b"path" | b"arn" | b"trace" | b"traceid" | b"span" | b"spanid"
        | b"requestid" | b"seed" | b"inode" | b"timestamp" | b"ts" | b"time" | b"epoch"
        | b"nanos" | b"nano" | b"ns" | b"micros" | b"ms" | b"offset" | b"size" => Suffix::Id,
        [b'0'..=b'9', ..] => Suffix::Neutral,
        _ => Suffix::Unknown,
    }
}
