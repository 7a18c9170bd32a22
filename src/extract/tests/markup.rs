//! Markup that has no reader, and plain text that only resembles markup.

use super::*;

#[test]
fn unknown_markup_is_refused_unless_it_is_called_plain() {
    let pair = |at: usize| format!("{} t{} ", "a".repeat(at + 1), at % 10);
    let pairs: Vec<String> = (0..30).map(|at| pair(at) + &pair(at + 30)).collect();
    for (source, problem) in [
        ("<livro><linha>um</linha></livro>", "the root <livro>"),
        (
            "<?xml version='1.0'?><article><front>um</front></article>",
            "the root <article>",
        ),
        ("Era <w n='1'>um</w> <w n='2'>rei</w>", "such as <w>"),
        ("\\documentclass{book}\nEra um rei", "LaTeX"),
        ("Era \\emph{um} rei\\footnote{mau}", "LaTeX"),
        ("{{cabeçalho|autor=A}} Era um rei {{nota|b}}", "wiki markup"),
        (
            "Era*p=\"V\" um*p=\"D\" rei*p=\"N\"",
            "annotation that dair does not know",
        ),
        (&pairs.join("\n"), "annotation that dair does not know"),
        (&"rei\tN\trei\n".repeat(5), "--read-as vertical"),
        (&"rei NN B-NP\n".repeat(5), "a token to a line"),
        (
            &format!("Um corpus\n{}", "( (NP (D o) (N rei)))\n".repeat(5)),
            "--read-as penn",
        ),
        (
            &("Um corpus ".repeat(20) + &"o/D rei/N ".repeat(30)),
            "--read-as tagged",
        ),
    ] {
        let message = refusal(source);
        assert!(message.contains(problem), "{message}");
        assert!(message.contains("--read-as plain"), "{message}");
        assert_eq!(
            try_read(source, &read_as("plain")).unwrap()[0].format,
            "plain"
        );
    }
    let table = try_read("rei\tN\n".repeat(5), &read_as("vertical")).unwrap();
    assert_eq!(table[0].text, "rei rei rei rei rei\n");
}

#[test]
fn a_fragment_of_html_is_read_as_html() {
    for source in [
        "<span class='x'>Era</span> um <a href='y'>rei</a><br>",
        "Era <i>um</i> <b>rei</b>",
        "<blockquote>Era um rei</blockquote>",
    ] {
        let text = read(source);
        assert_eq!((text.format, text.text.as_str()), ("html", "Era um rei\n"));
    }
}

#[test]
fn philologists_marks_leave_a_text_plain() {
    let odd_tags = format!("<i>Era</i> <i>um</i> {}", "rei que dormia ".repeat(100));
    for source in [
        "<P 12>\nEra\num\n<P 13>\nrei\n",
        "e/ou rei/rainha e o mais / que dormia",
        "12/03/1850 13/03/1850 14/03/1850 15/03/1850 a",
        "(Era um rei) que dormia (e (nunca) acordou)",
        "((Era um rei) (que dormia muito))",
        "o gra<n>de r<e>i [[dormia]] {{e}} {{sonhava}}",
        &"1\tEra um rei\n".repeat(9),
        &"\tEra\n".repeat(9),
        &"Era um rei\tque dormia\n".repeat(9),
        &odd_tags,
    ] {
        assert_eq!(read(source).format, "plain", "{source}");
    }
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn no_mixture_of_markup_makes_a_reader_panic(
        opening in prop::sample::select(vec![
            "", "1\té\t_\t_\t_\t_\t_\t_\n", "<text id=\"é\">\né\tN\n", "( (IP (D é) (N a)",
            "é/N a/N b/N ", "<html><p class='ocr_line'>", "{\"text\":\"", "---\na: ", "<alto>",
        ]),
        rest in concat!(
            r##"(é|a|1|1-2|0| |\t|\n|[()<>/_|=@$#^+*&;:{}\[\]'"\\~-]|# newdoc id = |<g/>|</s>"##,
            r"|<doc a=|<dash/>|\(ID |\(METADATA \(LETTER |<!--|/\*|/ID|&#|\n---\n){0,30}",
        ),
        format in prop::sample::select(
            vec!["conllu", "vertical", "penn", "tagged", "hocr", "markdown", "jsonl", "alto"]
        ),
    ) {
        for options in [ReadOptions::default(), read_as(format)] {
            let texts = try_read(format!("{opening}{rest}"), &options);
            prop_assert!(texts.iter().flatten().all(|text| text.text.contains(is_letter)));
        }
    }
}
