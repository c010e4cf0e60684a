//! Decodes the files that are not in UTF-8. It is here because few need it, and its tables are large.

use crate::wire::Decoded;
use quick_xml::{Reader, encoding::DecodingReader, events::Event};
use std::io::Read;

/// Turns an XML file's bytes into text, by its byte-order mark or its declaration.
pub fn decode(bytes: &[u8]) -> Decoded {
    let mut source = DecodingReader::new(bytes);
    if let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes).read_event()
        && let Some(Ok(name)) = declaration.encoding()
    {
        let Some(encoding) = declaration.encoder() else {
            return Decoded(String::new(), Some(format!("the encoding '{name}' is unknown")));
        };
        // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
        source.set_encoding(encoding.output_encoding());
    }
    let mut text = String::with_capacity(bytes.len());
    if source.read_to_string(&mut text).is_ok() {
        return Decoded(text, None);
    }
    let encoding = source.encoding().name();
    if encoding == "UTF-8"
        && let Some(chunk) = bytes.utf8_chunks().next()
    {
        text = chunk.valid().into();
    }
    let message = format!(
        "the file holds bytes that are not valid in its encoding, {encoding}: \
         save it as {encoding}, or declare the encoding that it really has"
    );
    Decoded(text, Some(message))
}
