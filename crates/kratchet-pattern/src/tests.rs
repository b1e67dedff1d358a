use super::*;

#[test]
fn matches_as_go_does() {
    let table = [
        (r"^\d+$", "12", "١٢"),
        (r"^\w\s$", "a ", "a\x0b"),
        (r"^a{,2}{$", "a{,2}{", "aa{"),
        (r"^a{01}$", "a{01}", "a"),
        (r"^[\w-.]+$", "a-.", "a,"),
        (r"^[]a[]+$", "][a", "b"),
        (r"^[a&&b~~]+$", "&~b", "c"),
        (r"^\<\_\101\x{e9}$", "<_Aé", "_Aé"),
        (r"^\Qa.b\E+$", "a.bb", "axb"),
        (r"^[[:^alpha:]\pL]{2}$", "1é", "é"),
        (r"(?i)^k\P{Greek}$", "\u{212a}a", "kα"),
        (r"^(a(?i)b|c)d$", "Cd", "CD"),
        (r"a$", "a", "a\n"),
        (r"(?m)a$", "a\n", "ab"),
        (r"^.\b", "a", "é"),
    ];
    for (source, good, bad) in table {
        let pattern = Pattern::new(source).unwrap();
        assert!(pattern.is_match(good) && !pattern.is_match(bad), "{source}");
    }
}

#[test]
fn refuses_what_go_refuses() {
    let sources = r"( ) [a [] [b-a] [a-\d] a** a++ * (|+) a{1001} a{2,1} (a{100}){11} \1 \8 \e \Z \C \é \x1 \x{110000}
        \u0041 (?=a) (?<!a) (?x)a (?i-) (?P<>a) (?P=a) \p{Latn} \p{Emoji} \p [[:alfa:]] \";
    for source in sources.split_whitespace() {
        assert!(Pattern::new(source).is_err(), "{source}");
    }
    assert_eq!(Pattern::new(&format!("{}a{}", "(".repeat(1000), ")".repeat(1000))).err(), Some(Error::TooLarge));
    assert_eq!(Pattern::new(&"a{1000}".repeat(4000)).err(), Some(Error::TooLarge));
}

#[test]
fn the_deepest_pattern_fits_the_stack() {
    let pattern = Pattern::new(&format!("{}a{}", "(?:b".repeat(499), ")*".repeat(499))).unwrap();
    assert_eq!(pattern.find("bbc"), Some("bb"));
}

#[test]
fn finds_without_overlap() {
    assert_eq!(Pattern::new("a*").unwrap().find_all("baaéa").collect::<Vec<_>>(), ["", "aa", "a"]);
    assert_eq!(Pattern::new("(?U)a+|ab").unwrap().find("aab"), Some("a"));
}

#[test]
fn newer_syntax_names_its_release() {
    for (source, release) in [(r"(?P<a>\p{Zl})", 0), ("(?<a>b)", 30), (r"\p{Letter}", 35)] {
        assert_eq!(Pattern::new(source).unwrap().first_release(), release, "{source}");
    }
}
