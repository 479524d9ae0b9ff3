//! The reader of checkpoints.

use super::mutate::Mutator;
use super::{Target, run};
use crate::solve::Checkpoint;
use rand::Rng;
use rand_pcg::Pcg64;

const HEADS: [&str; 3] = [
    "1\nfingerprint ab",
    "2\nfingerprint ab\nshard 1/1\ndivision none",
    "2\nfingerprint ab\nshard 3/64\ndivision 00a1b2c3d4e5f607",
];
const COUNTS: [&str; 3] = [
    "done 0\nsolutions 0",
    "done 12\nsolutions 6366805760909027985741435139224001\npart 0<=3 0>-2 17=4\npart\npart 2!=-9223372036854775808",
    "done 4294967295\nsolutions 92\npart 4294967295=0",
];
const WORDS: [&str; 15] =
    ["0", "1", "=", "<", ">", "!", "+", "-", "_", " ", "\n", "\r\n", "done ", "part", "checksum "];

/// The text with its last line, which holds the FNV-1a hash of the others.
fn sealed(body: &str) -> String {
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    format!("{body}checksum {:016x}\n", body.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

/// Its corpus lacks the checksums.
struct Checkpoints(Mutator);

impl Target for Checkpoints {
    /// Half are damaged under a correct checksum, so that the fields are read too.
    fn input(&self, random: &mut Pcg64) -> String {
        if random.random() {
            return sealed(&self.0.mutant(random));
        }
        let mut text = sealed(self.0.sample(random));
        self.0.mutate(&mut text, random);
        text
    }

    fn check(&self, text: &str, _: &mut Pcg64) -> bool {
        // Without their continuation bytes, characters beyond ASCII are not UTF-8.
        let bytes: Vec<u8> = text.bytes().filter(|byte| !(0x80..0xc0).contains(byte)).collect();
        let Ok(checkpoint) = Checkpoint::parse(&bytes) else {
            assert!(self.0.corpus.iter().all(|body| sealed(body) != text), "an intact checkpoint is refused");
            return false;
        };
        let (done, parts) = checkpoint.parts_done();
        assert!(done <= parts);
        assert_eq!(checkpoint.to_string(), text);
        assert_eq!(sealed(&text[..text.rfind("checksum ").unwrap()]), text);
        true
    }
}

#[test]
fn the_checkpoint_reader_accepts_only_what_it_would_write() {
    let corpus = HEADS.iter().flat_map(|head| COUNTS.map(|counts| format!("puzzlec checkpoint {head}\n{counts}\n")));
    let corpus = corpus.collect();
    run(2000, Checkpoints(Mutator { corpus, words: WORDS.into(), wrappers: &[("0", "0")] }));
}
