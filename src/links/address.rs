//! The parts of an address: `https://HOST/p?GENRE/FLAGS/WIDTH/HEIGHT/BODY`.

use super::places::Size;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::limits;
use percent_encoding::percent_decode_str;

/// An address, of which only the genre has been looked at.
pub struct Address {
    /// In lower case, and without `_edit` or `_play`.
    pub genre: String,
    /// From the genre to the end of the body, with no percent-encoding.
    field: String,
}

/// What follows the genre.
pub struct Path<'a> {
    pub flags: &'a str,
    pub size: Size,
    pub body: &'a str,
}

/// Why an address cannot be read.
pub struct Damage {
    pub reason: String,
    /// The number of characters from the fault to the end of the body, if it is at one place.
    pub from_end: Option<usize>,
}

impl Address {
    /// The address that is all of a text but for lines of comments.
    pub fn alone_in(text: &str) -> Option<Self> {
        let mut words = text.lines().filter(|line| !line.trim_start().starts_with('#')).flat_map(str::split_whitespace);
        words.next().filter(|_| words.next().is_none()).and_then(Self::new)
    }

    /// Mail and spreadsheets put an address in brackets or quotes, and sites that pass it on add fields of their own.
    fn new(word: &str) -> Option<Self> {
        let within = |open, close| word.strip_prefix(open)?.strip_suffix(close);
        let word = within('<', '>').or_else(|| within('"', '"')).unwrap_or(word);
        let word = percent_decode_str(word).decode_utf8_lossy();
        let (page, query) = word.split('#').next()?.split_once('?')?;
        let is_puzzle = |field: &&str| field.split_once('/').is_some_and(|(before, _)| !before.contains('='));
        let fields = || query.split(['&', '?']).map(|field| field.strip_suffix('=').unwrap_or(field));
        let field = fields().find(is_puzzle).or_else(|| fields().find(|field| !field.contains('='))).unwrap_or("");
        let genre = field.split(['/', '_']).next()?.to_lowercase();
        is_player(&page.to_lowercase()).then(|| Self { genre, field: field.into() })
    }

    pub fn path(&self) -> Result<Path<'_>, Damage> {
        let mut rest = self.field.split_once('/').map_or("", |parts| parts.1);
        let mut next = || {
            let part;
            (part, rest) = rest.split_once('/').unwrap_or((rest, ""));
            part
        };
        let first = next();
        if first.starts_with("v:") {
            return Err(Damage::new(
                "its `v:` marks rules that only its setter can state, and no variant like that can be read",
            ));
        }
        let (flags, width) =
            if first.starts_with(|mark: char| mark.is_ascii_alphabetic()) { (first, next()) } else { ("", first) };
        let side = |part: &str| {
            let is_number = part.bytes().all(|byte| byte.is_ascii_digit()) && part.bytes().any(|byte| byte != b'0');
            is_number.then(|| part.parse().unwrap_or(usize::MAX))
        };
        let Some(size) = side(next()).zip(side(width)) else {
            return Err(Damage::new(
                "after its `?` there must be a genre, a width, a height and the clues, with `/` between",
            ));
        };
        if size.0.saturating_mul(size.1) > limits::LINK_CELLS {
            return Err(Damage::new(format!(
                "its board has more than {} cells, which is the limit",
                limits::LINK_CELLS
            )));
        }
        Ok(Path { flags, size, body: rest })
    }

    /// Points into `source`, which is the file with this address in it.
    pub fn mistake(&self, Damage { reason, from_end }: Damage, source: &Source, file: u32) -> Diagnostic {
        let place = from_end.zip(source.text.find(&self.field)).map_or(0..0, |(from_end, start)| {
            let mut marks = self.field.char_indices().rev().skip(from_end.max(1) - 1);
            marks.next().map_or(0..0, |(at, mark)| start + at..start + at + mark.len_utf8())
        });
        Diagnostic::error(format!("cannot read this address: {reason}")).at(Span::of(file, place))
    }
}

impl Path<'_> {
    pub fn address(&self, host: &str, genre: &str) -> String {
        let Self { flags, size: (height, width), body } = self;
        let slash = if flags.is_empty() { "" } else { "/" };
        // Programs that find addresses in a text take a last `.` for the end of a sentence.
        let end = if body.ends_with(|mark: char| mark.is_ascii_alphanumeric() || mark == '/') { "" } else { "/" };
        format!("https://{host}/p?{genre}/{flags}{slash}{width}/{height}/{body}{end}")
    }
}

impl Damage {
    pub fn new(reason: impl Into<String>) -> Self {
        Self { reason: reason.into(), from_end: None }
    }
}

/// Whether what is before the `?` is the page `p` or `p.html` of some host.
fn is_player(page: &str) -> bool {
    let is_host = |host: &str| {
        let (name, port) = host.split_once(':').unwrap_or((host, "0"));
        let is_in_name = |mark: char| mark.is_ascii_alphanumeric() || ".-".contains(mark);
        !name.is_empty() && name.chars().all(is_in_name) && port.parse::<u32>().is_ok()
    };
    let place = page.strip_prefix("https://").or_else(|| page.strip_prefix("http://")).unwrap_or(page);
    (page.ends_with("/p") || page.ends_with("/p.html"))
        && (page.starts_with("file://") || place.split('/').next().is_some_and(is_host))
}
