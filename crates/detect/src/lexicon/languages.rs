//! Names with letters outside ASCII.

use super::meaning::{Field, Kind};

/// Endings of names, in lower case and without spaces, since several of these scripts have none.
/// The first that fits wins. Names in Latin letters are in `names.rs`.
const ENDINGS: &[(Kind, &str)] = &[
    (Kind::Descriptive, "公钥 公鑰 公开密钥 公開鍵 открытыйключ публичныйключ"),
    (
        Kind::Password,
        "密码 密碼 口令 パスワード パスフレーズ 暗証番号 비밀번호 패스워드 암호 пароль \
         парольпользователя парольадминистратора паролем كلمةالمرور كلمةالسر رمزعبور סיסמה \
         पासवर्ड পাসওয়ার্ড รหัสผ่าน mậtkhẩu",
    ),
    (
        Kind::Secret,
        "密钥 密鑰 秘钥 金鑰 私钥 私鑰 访问令牌 秘密鍵 シークレット apiキー アクセスキー \
         アクセストークン 비밀키 시크릿 api키 секрет секретныйключ закрытыйключ ключдоступа \
         токендоступа",
    ),
    (Kind::Token, "令牌 凭证 凭据 憑證 權杖 授权码 トークン 認証情報 토큰 токен"),
    (Kind::Key, "ключ"),
    (Kind::Pin, "验证码 驗證碼 認証コード 確認コード 인증번호 пинкод кодподтверждения"),
    (Kind::Personal(Field::Person), "姓名 氏名 성명 фамилия отчество фио الاسمالكامل họvàtên"),
    (
        Kind::Personal(Field::Birth),
        "出生日期 生日 生年月日 생년월일 датарождения تاريخالميلاد जन्मतिथि",
    ),
    (
        Kind::Personal(Field::Address),
        "住址 收货地址 家庭地址 住所 집주소 домашнийадрес адресдоставки",
    ),
    (Kind::Personal(Field::Card), "卡号 卡號 カード番号 카드번호 номеркарты"),
    (
        Kind::Personal(Field::Phone),
        "手机 手机号 手机号码 手機 手機號碼 电话 电话号码 電話 電話號碼 電話番号 携帯番号 전화번호 \
         휴대폰 телефон телефона الهاتف",
    ),
    (
        Kind::Personal(Field::NationalId),
        "身份证 身份证号 身份证号码 身分證字號 护照号 护照号码 マイナンバー 旅券番号 주민등록번호 \
         여권번호 паспорт паспорта снилс инн",
    ),
    (Kind::Personal(Field::Account), "银行账号 口座番号 계좌번호 номерсчета"),
];

/// What a sentence puts between a name and its value: "is", "has been set to", and opening quotes.
pub(crate) const LINKS: &[&str] = &[
    "是", "为", "為", "已", "重置", "设置", "修改", "は", "を", "が", "는", "은", "가", "—", "это",
    "“", "「", "«",
];

/// For the slot of an ending's last byte but one, a bit for its last byte.
const LAST_BYTES: [u32; 16] = {
    let (mut table, mut rows) = ([0; 16], ENDINGS);
    while let [(_, list), later @ ..] = rows {
        let mut bytes = list.as_bytes();
        while let [first, second, rest @ ..] = bytes {
            if let [] | [b' ', ..] = rest {
                table[slot(*first)] |= 1 << (*second & 31);
            }
            bytes = bytes.split_at(1).1;
        }
        rows = later;
    }
    table
};

/// The same for a Cyrillic letter in either case, as are the five low bits of its second byte.
const fn slot(byte: u8) -> usize {
    ((byte >> 1) & 15) as usize
}

/// False for most texts that end with no such name.
#[inline]
pub(crate) fn may_end_in_name(text: &[u8]) -> bool {
    matches!(*text, [.., first, second] if (LAST_BYTES[slot(first)] >> (second & 31)) & 1 == 1)
}

pub(crate) fn kind(name: &[u8]) -> Option<Kind> {
    may_end_in_name(name).then_some(())?;
    let mut name = String::from_utf8_lossy(name).to_lowercase();
    name.retain(|letter| letter.is_ascii_alphanumeric() || !letter.is_ascii());
    ENDINGS
        .iter()
        .find(|row| row.1.split(' ').any(|ending| name.ends_with(ending)))
        .map(|row| row.0)
}

/// Whether a letter with an accent, which takes two bytes, starts with `byte`.
pub(crate) fn starts_accent(byte: u8) -> bool {
    matches!(byte, 0xc3..=0xc5)
}

/// `name` without its accents, which programmers leave out as often as not.
pub(crate) fn unaccented(name: &[u8]) -> Vec<u8> {
    const ACCENTED: &str = "áàâãäåçéèêëíîıñóôõöőúüşłßÁÀÂÃÄÅÇÉÈÊËÍÎİÑÓÔÕÖŐÚÜŞŁ";
    const PLAIN: &str = "aaaaaaceeeeiiinooooouuslsAAAAAACEEEEIIINOOOOOUUSL";
    if !name.iter().copied().any(starts_accent) {
        return name.into();
    }
    let plain = |letter: char| ACCENTED.chars().zip(PLAIN.chars()).find(|pair| pair.0 == letter);
    let letters = String::from_utf8_lossy(name);
    letters
        .chars()
        .map(|letter| plain(letter).map_or(letter, |pair| pair.1))
        .collect::<String>()
        .into()
}
