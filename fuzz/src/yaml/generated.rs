//! A seeded test: documents in many layouts, half of them spoilt, read the same by the scanner and by the oracle.

use fastrand::Rng;
use kratchet_syntax::read;

const SCALARS: &str = "a|name|two words|é😀|no|~|0644|1e3|-1|a:b|a#b|-a|?a|:a|http://a/b|<<|'a'|''|'it''s'|'a: #b'|\"a\"|\"\"\
    |\"a\\n\\u00e9\\\\\"|\"a\\x41 \\t\"|*x|&y a|&x|!!str 1|!!int '2'|!a b|!!str|&z !!str a|a very long value of more than 24 bytes";
const SPLINTERS: &str = " ,  ,\t,\n,\n\n,\n ,\r\n,\r,\u{85},\u{2028},\u{a0},- ,-,: ,:,? ,?, #,#,[,],{,},',\",\\,|,>,|+,>-,|2,&x ,*x,\
    !,!!str ,<<: ,---,...,\n...\n,\n--- ,%,@,{{ a }},a,a: ";

struct Writer {
    random: Rng,
    text: String,
}

impl Writer {
    fn pick(&mut self, choices: &'static str, separator: char) -> &'static str {
        self.random.choice(Vec::from_iter(choices.split(separator))).unwrap()
    }

    fn write_one_of(&mut self, choices: &'static str) {
        let choice = self.pick(choices, '|');
        self.text.push_str(choice);
    }

    fn new_line(&mut self, indent: usize) {
        self.write_one_of("\n|\n|\n|\n|\n|\n|\n\n| \n|\r\n| # a: b\n|\n# a\n|\n   \n");
        self.text.push_str(&" ".repeat(indent));
    }

    fn scalar(&mut self, indent: usize) {
        if self.random.u8(..8) > 0 {
            return self.write_one_of(SCALARS);
        }
        let quote = self.pick("||'|\"", '|');
        self.text.push_str(quote);
        for _ in 0..self.random.u8(1..3) {
            self.write_one_of("a\n|a b \n|a\\\n|a\n\n|a\r\n");
            self.text.push_str(&" ".repeat(indent + 1));
        }
        self.text.extend(["z", quote]);
    }

    fn block_scalar(&mut self, indent: usize) {
        let header = self.pick("|,>,|-,>-,|+,>+,|1,>2-,| # a", ',');
        self.text.push_str(header);
        for _ in 0..self.random.u8(..5) {
            self.text.extend(["\n", &" ".repeat(indent + 2)]);
            self.write_one_of("a|a b|a: b|# a|| |  a|\ta|- é");
        }
    }

    fn brackets(&mut self, indent: usize, depth: u8) {
        let is_list = self.random.bool();
        self.text.push(if is_list { '[' } else { '{' });
        for _ in 0..self.random.u8(..4) {
            if is_list == (self.random.u8(..6) == 0) {
                self.write_one_of("a: |b: |\"c\":|'d' : |? e : |&y f: |g: ");
            }
            if depth > 0 && self.random.u8(..4) == 0 {
                self.brackets(indent, depth - 1)
            } else {
                self.scalar(indent)
            }
            self.write_one_of(", |,| , |,\n|,\t|, # a\n ");
        }
        self.write_one_of("|z| z ");
        self.text.push(if is_list { ']' } else { '}' });
    }

    fn block(&mut self, indent: usize, depth: u8) {
        let is_list = self.random.u8(..3) == 0;
        for number in 0..self.random.u8(1..5) {
            if number > 0 {
                self.new_line(indent);
            }
            match self.random.u8(..12) {
                _ if is_list => self.text.push('-'),
                0 => self.text.push_str(&format!("? k\n{}:", " ".repeat(indent))),
                _ => self.write_one_of("a:|b:|key:|a b :|on:|1:|'c':|\"d\":|&y e:|!!str 2:|é:|a.b/c-d:"),
            }
            self.node(indent, depth, is_list);
        }
    }

    fn node(&mut self, indent: usize, depth: u8, is_item: bool) {
        self.text.push(' ');
        match self.random.u8(..if depth == 0 { 7 } else { 12 }) {
            0 => {}
            1 => self.block_scalar(indent),
            2 => self.brackets(indent, 2),
            3..7 => self.scalar(indent),
            7 | 8 if is_item => self.block(indent + 2, depth - 1),
            _ => {
                self.write_one_of("||||&x|!!map");
                let deeper = indent + self.random.usize(..4);
                self.new_line(deeper);
                self.block(deeper, depth - 1);
            }
        }
    }

    fn spoil(&mut self) {
        let start = self.text.floor_char_boundary(self.random.usize(..=self.text.len()));
        let end = self.text.floor_char_boundary(start + self.random.usize(..3));
        let splinter = if self.random.u8(..12) == 0 { "," } else { self.pick(SPLINTERS, ',') };
        self.text.replace_range(start..end, splinter);
    }
}

pub fn document(seed: u64) -> String {
    let mut writer = Writer { random: Rng::with_seed(seed), text: String::new() };
    writer.write_one_of("||base: &x {m: 1}\n|base: &x {m: 1}\n<<: *x\n|# a\n");
    writer.block(0, 3);
    writer.write_one_of("|\n|\n\n");
    (0..writer.random.u8(..4).saturating_sub(1)).for_each(|_| writer.spoil());
    writer.text
}

#[test]
fn the_scanner_agrees_with_the_oracle() {
    const CASES: usize = 20_000;
    let texts = Vec::from_iter((0..CASES as u64).map(document));
    let disagreements = Vec::from_iter(texts.iter().filter_map(|text| super::disagreement(text)).take(5));
    assert!(disagreements.is_empty(), "{disagreements:#?}");
    let accepted = texts.iter().filter(|text| read::parse(text).is_ok()).count();
    assert!((CASES / 5..CASES * 4 / 5).contains(&accepted), "{accepted} of {CASES} are accepted");
}
