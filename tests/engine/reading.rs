use crate::support::*;

const MODEL: &str = "start:s -> xor:g -[name == 'Zoë' && n < 2]-> end:yes; g -[default]-> end:no";

#[track_caller]
fn runs_alike(bytes: &[u8]) {
    let mut engine = Engine::new(Options::default());
    engine.deploy_bytes(bytes, DeployOptions::default()).unwrap();
    engine.subscribe(&[EventType::ElementCompleted]);
    engine
        .start("p", variables(json!({"name": "Zoë", "n": 1})), StartOptions::default())
        .unwrap();
    assert_eq!(engine.run(1000).events.pop().unwrap().element_id.unwrap(), "yes");
}

fn declared(encoding: &str) -> String {
    format!("<?xml version=\"1.0\" encoding=\"{encoding}\"?>\n{}", bpmn(MODEL))
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

#[test]
fn encodings_marks_and_line_ends_make_no_difference() {
    runs_alike(format!("\u{feff}{}", declared("UTF-8")).as_bytes());
    runs_alike(declared("UTF-8").replace('\n', "\r\n").as_bytes());
    runs_alike(&latin1(&declared("ISO-8859-1")));
    let marked = format!("\u{feff}{}", declared("UTF-16"));
    runs_alike(&marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    runs_alike(&marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
}

#[test]
fn prefixes_cdata_and_character_references_make_no_difference() {
    let prefixed = bpmn(MODEL)
        .replace('<', "<b:")
        .replace("<b:/", "</b:")
        .replace("xmlns=", "xmlns:b=");
    runs_alike(prefixed.as_bytes());
    runs_alike(
        bpmn(MODEL)
            .replace("&amp;&amp; n &lt;", "<![CDATA[&& n <]]>")
            .as_bytes(),
    );
    runs_alike(bpmn(MODEL).replace('ë', "&#235;").as_bytes());
}

#[test]
fn text_is_already_decoded_whatever_it_declares() {
    scenario(&declared("ISO-8859-1"), |run| {
        _ = run.start(json!({"name": "Zoë", "n": 1})).ran("s g yes")
    });
}

#[test]
fn bytes_that_belie_their_encoding_are_refused_where_they_stand() {
    let error = Engine::new(Options::default()).deploy_bytes(&latin1(&declared("UTF-8")), DeployOptions::default());
    let found = &error.unwrap_err().diagnostics[0];
    assert_eq!((&*found.code, found.line), ("INVALID_ENCODING", Some(10)));
}

#[test]
fn what_is_not_bpmn_is_refused_by_its_cause() {
    refused("<html/>", "NOT_BPMN -");
    refused("<definitions", "INVALID_XML -");
    refused(&definitions("<process></task>"), "INVALID_XML -");
    refused(&definitions("<process>&secret;</process>"), "INVALID_XML -");
    assert_eq!(refusal(&definitions("")).diagnostics[0].code, "NO_PROCESS");
}

#[test]
fn every_truncation_is_refused() {
    let text = bpmn(MODEL);
    for (end, _) in text.char_indices().skip(1) {
        assert_eq!(refusal(&text[..end]).code, ErrorCode::InvalidModel);
    }
}

#[test]
fn a_syntax_error_is_placed_within_its_script() {
    let found = &refusal("script:t js(a = 1;\nb = * 2)").diagnostics[0];
    assert_eq!((found.line, found.column), (Some(5), Some(5)));
}

#[test]
fn a_setting_that_would_be_misread_is_refused() {
    refused("receive:r [bw:correlationkey=id]", "INVALID_ATTRIBUTE r");
    refused(
        "catch:c xml(<messageEventDefinition bw:correlationKey='id'/>)",
        "INVALID_ATTRIBUTE c",
    );
    refused("catch:c when(a) [bw:dependsOn=a, b]", "INVALID_ATTRIBUTE c");
    refused(
        "user:u; boundary:b on(u) signal(s) [cancelActivity=yes]",
        "INVALID_ATTRIBUTE b",
    );
    refused("or:g extension(<bw:activation count='1'/>)", "INVALID_ATTRIBUTE g");
    refused("process:q [bw:compensate=true] { task:t }", "INVALID_ATTRIBUTE q");
}
