use super::position::Cursor;
use crate::api::Diagnostic;
use quick_xml::{Reader, events::Event};

/// The text of a file that is in UTF-8, and neither declares nor shows any other encoding.
pub fn as_utf8(bytes: &[u8]) -> Option<&str> {
    let text = str::from_utf8(bytes).ok()?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let declares_another = match Reader::from_str(text).read_event() {
        Ok(Event::Decl(declaration)) => {
            matches!(declaration.encoding(), Some(Ok(name)) if !name.eq_ignore_ascii_case("UTF-8"))
        }
        _ => false,
    };
    // XML has no zeros, but ASCII letters in UTF-16 do.
    (!declares_another && !bytes.contains(&0)).then_some(text)
}

/// Reports that a file could not be decoded beyond the text that it begins with.
pub fn undecodable_after(text: &str, message: String) -> Diagnostic {
    let end = Cursor::new(text.as_bytes()).seek(text.len());
    end.diagnostic("INVALID_ENCODING", message)
}
