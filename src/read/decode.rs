use super::position::{Cursor, Position};
use crate::api::Diagnostic;
use quick_xml::{Reader, encoding::DecodingReader, events::Event};
use std::io::Read;

/// Turns a file's bytes into text, by its byte-order mark or its XML declaration.
pub fn decode(bytes: &[u8]) -> Result<String, Diagnostic> {
    let mut source = DecodingReader::new(bytes);
    if let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes).read_event()
        && let Some(Ok(name)) = declaration.encoding()
    {
        let unknown = || Position::START.diagnostic("INVALID_ENCODING", format!("the encoding '{name}' is unknown"));
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        source.set_encoding(declaration.encoder().ok_or_else(unknown)?.output_encoding());
    }
    let mut text = String::with_capacity(bytes.len());
    if source.read_to_string(&mut text).is_ok() {
        return Ok(text);
    }
    let encoding = source.encoding().name();
    let valid = match std::str::from_utf8(bytes) {
        Err(error) if encoding == "UTF-8" => &bytes[..error.valid_up_to()],
        _ => text.as_bytes(),
    };
    let message = format!(
        "the file holds bytes that are not valid in its encoding, {encoding}: \
         save it as {encoding}, or declare the encoding that it really has"
    );
    Err(Cursor::new(valid)
        .seek(valid.len())
        .diagnostic("INVALID_ENCODING", message))
}
