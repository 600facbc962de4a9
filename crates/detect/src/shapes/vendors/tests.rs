use super::notation::{ALNUM, Format, HEX, Kind};
use super::{COUNT, MARKS};
use crate::shapes::tests::{assert_none, fault, random_text};

/// An example of `format` with a body of `length`, marked as it should be found.
fn example(format: &Format, mark: &str, length: usize, seed: u64) -> String {
    let body = random_text(format.body, length, seed);
    let head = format.head.map(|(head, least)| random_text(head, least, !seed)).unwrap_or_default();
    match format.kind {
        Kind::Token | Kind::Weak => format!("saw «{head}{mark}{body}», twice"),
        Kind::Url => format!("POST https://www.{mark}«{body}» failed"),
        Kind::Named => format!("{mark} refused: {mark} «{body}», twice"),
    }
}

#[test]
fn every_mark_catches_its_shortest_token_and_a_longer_one_whole() {
    const { assert!(COUNT >= 250) };
    assert_none(MARKS.iter().flat_map(|mark| {
        let Format { id, least, .. } = *mark.format;
        [least, least + 7].map(|length| fault(id, &example(mark.format, mark.literal, length, 7)))
    }));
}

#[test]
fn every_mark_spares_a_body_that_is_too_short() {
    assert_none(MARKS.iter().map(|mark| {
        let spared = match mark.format.least {
            0 => format!("saw {}, twice", mark.literal),
            least => {
                example(mark.format, mark.literal, (least - 1).min(4), 7).replace(['«', '»'], "")
            }
        };
        fault("", &spared)
    }));
}

#[test]
fn every_mark_spares_words() {
    let words = ["your_token_goes_here_when_configured", "ReplaceThisWithTheRealValueFromSettings"];

    assert_none(
        MARKS
            .iter()
            .flat_map(|mark| words.map(|body| fault("", &format!("{}{body}", mark.literal)))),
    );
}

#[test]
fn a_key_id_is_caught_even_if_it_can_be_pronounced() {
    let bodies = ["UPACK2KRINCUBYOV", "77E345NTMOGINTSW", "TIAKHINFOAXTTN2S", "DADIEPEACEAMPUD4"];
    assert_none(bodies.map(|body| fault("aws_access_key_id", &format!("as «{}{body}»", "AKIA"))));
}

#[test]
fn nearly_no_random_body_is_taken_for_words() {
    let tries = (0..20).flat_map(|_| &MARKS).zip(0..);
    let missed: Vec<_> = tries
        .filter_map(|(mark, seed)| {
            let Format { id, least, .. } = *mark.format;
            fault(id, &example(mark.format, mark.literal, least + 4, seed))
        })
        .collect();
    assert!(
        missed.len() * 500 <= 20 * MARKS.len(),
        "{} of {}:\n{}",
        missed.len(),
        20 * MARKS.len(),
        missed.join("\n")
    );
}

#[test]
fn tokens_with_an_inner_part_are_caught_whole() {
    let any = |length| random_text(ALNUM, length, 11);
    let hex = random_text(HEX, 40, 11).to_lowercase();
    assert_none([
        fault("buildkite_user_token", &format!("saw «bkua_MTA.{hex}» twice")),
        fault("honeycomb_key", &format!("saw «hcbmk_{}:{}» twice", &hex[..26], &hex[8..])),
        fault("netbox_token", &format!("saw «nbt_{}.{}» twice", any(12), any(40))),
        fault("portainer_key", &format!("saw «ptr_{}/{}=» twice", any(9), any(33))),
        fault("trigger_dev_key", &format!("saw «tr_preview_sk_{}» twice", any(24))),
    ]);
}

#[test]
fn names_and_ids_that_start_like_a_token_stay() {
    let hex = random_text(HEX, 40, 11).to_lowercase();
    let lines = [
        "ragflow-worker-deployment-7d9c6b5f4-x2x9q secret-test-eu-west-1-archive-20250301",
        "access-production-eu-west-1-archive-bucket-20250301",
        "jina_embeddings_v2_base_en_finetuned_on_support_tickets_2024",
        "hawk.core.v2.handlers.RequestValidationMiddleware.process",
        "request_id=api-4ff695a8-33b7-403b-be58-9462a82141c0",
        "sandbox_4ff695a8-33b7-403b-be58-9462a82141c0 started",
        &format!("pulled shop:v1.{hex} for sess-{hex}"),
    ];
    assert_none(lines.map(|line| fault("", line)));
}
