//! LZString's `compressToBase64`, which is LZW on UTF-16 with a dictionary that starts empty. It is undone here, as the
//! text can grow as the square of the payload, and the `lz-str` crate cannot be stopped at a limit.

use crate::limits;
use std::ops::Range;

const ALPHABET: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// Codes 0 and 1 come before a new character of 8 or 16 bits.
const END: usize = 2;

/// The crate writes one `=` too many. Base64 has no last group of one character, so that is given six more zero bits.
pub fn compressed(text: &str) -> String {
    let payload = lz_str::compress_to_base64(text);
    let marks = payload.trim_end_matches('=');
    [marks, ["", "A==", "==", "="][marks.len() % 4]].concat()
}

/// An error is a reason.
pub fn expanded(payload: &str) -> Result<String, String> {
    // The alphabet for addresses has `-` in place of `/`. Padding and a sentence's punctuation may follow.
    let marks = payload.trim_end_matches(['=', '$', '.', ',', ')']).chars();
    let six = |mark| ALPHABET.find(if mark == '-' { '/' } else { mark }).ok_or(mark);
    let sixes = marks.map(six).collect::<Result<Vec<_>, _>>().map_err(|mark| format!("{mark:?} cannot stand in it"))?;
    let mut bits = sixes.iter().flat_map(|six| (0..6).rev().map(move |place| six >> place & 1));
    let mut read = |width: u32| {
        let number: Option<usize> = (0..width).map(|place| Some(bits.next()? << place)).sum();
        number.ok_or("it stops short; copy the whole address")
    };
    // Each phrase is a part of the text so far.
    let (mut text, mut phrases, mut last) = (Vec::<u16>::new(), vec![0..0; END + 1], None::<Range<usize>>);
    loop {
        let start = text.len();
        match (read(phrases.len().ilog2() + 1)?, &last) {
            (END, _) => return Ok(String::from_utf16_lossy(&text)),
            (code @ ..END, _) => {
                text.push(read(8 << code)? as u16);
                phrases.push(start..start + 1);
            }
            (code, _) if code < phrases.len() => text.extend_from_within(phrases[code].clone()),
            (code, Some(last)) if code == phrases.len() => {
                text.extend_from_within(last.clone());
                text.push(text[last.start]);
            }
            _ => return Err("it is damaged".into()),
        }
        if text.len() > limits::LINK_JSON {
            return Err(format!("it expands to more than {} MiB, which is the limit", limits::LINK_JSON >> 20));
        }
        phrases.extend(last.replace(start..text.len()).map(|last| last.start..last.end + 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::seq::IndexedRandom;
    use rand::{Rng, SeedableRng};

    #[test]
    fn it_undoes_the_crate() {
        let mut random = rand_pcg::Pcg64::seed_from_u64(1);
        for length in 0..400 {
            let marks = &['a', 'b', '{', 'é', '→', '🌲'][..random.random_range(1..=6)];
            let text: String = (0..length).filter_map(|_| marks.choose(&mut random)).collect();
            let padded = compressed(&text);
            assert!(padded.len().is_multiple_of(4) && !padded.ends_with("==="), "{padded}");
            assert_eq!(lz_str::decompress_from_base64(&padded), Some(text.encode_utf16().collect()));
            assert_eq!(expanded(&padded).as_ref(), Ok(&text));
            assert_eq!(expanded(&lz_str::compress_to_base64(&text)), Ok(text));
        }
    }

    /// One letter, and then each code is the phrase that is about to be made.
    #[test]
    fn a_short_payload_cannot_fill_the_memory() {
        let codes = [(0, 2), (97, 8)].into_iter().chain((4..5000_u32).map(|code| (code, code.ilog2() + 1)));
        let bits: Vec<_> = codes.flat_map(|(code, width)| (0..width).map(move |place| code >> place & 1)).collect();
        let mark = |six: &[u32]| char::from(ALPHABET.as_bytes()[six.iter().fold(0, |all, bit| 2 * all + bit) as usize]);
        assert!(expanded(&bits.chunks(6).map(mark).collect::<String>()).unwrap_err().contains("limit"));
    }
}
