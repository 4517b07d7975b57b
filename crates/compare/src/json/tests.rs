use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn read(text: &str) -> Vec<Value> {
    parse(text).unwrap()
}

fn rules(tolerance: Option<&str>, unordered: &[&str]) -> Rules {
    Rules {
        is_subset: false,
        tolerance: tolerance.map(|text| text.parse().unwrap()),
        relative_tolerance: None,
        unordered: unordered.iter().map(|text| text.parse().unwrap()).collect(),
    }
}

fn relative(share: &str, tolerance: Option<&str>, unordered: &[&str]) -> Rules {
    Rules { relative_tolerance: Some(share.parse().unwrap()), ..rules(tolerance, unordered) }
}

fn differences(expected: &str, actual: &str) -> Vec<(usize, String, Change)> {
    let (expected, actual) = (read(expected), read(actual));
    let (found, _) = diff(&Rules::default(), &expected, &actual);
    found.iter().map(|d| (d.reply, pointer(&d.path), d.change())).collect()
}

#[test]
fn equality_is_by_exact_value() {
    for (a, b, equal) in [
        ("1", "1.0", true),
        ("1", "10e-1", true),
        ("0", "-0.0e7", true),
        ("9223372036854775808", "9223372036854775808.0", true),
        ("-9223372036854775808", "-9223372036854775808.0", true),
        ("1e999999999", "10E+999999998", true),
        ("1e999999999", "1e999999998", false),
        ("12345678901234567890123456", "12345678901234567890123457", false),
        ("0.1", "0.10000000000000001", false),
        ("1", "\"1\"", false),
        ("1", "true", false),
        (r#"{"a":1,"b":"\u00e9"}"#, r#"{"b":"é","a":1}"#, true),
        ("[1,2]", "[2,1]", false),
        ("1 2", "[1,2]", false),
        ("1.5", r#"{"$serde_json::private::Number":"1.5"}"#, false),
        ("1.5", r#"{"$serde_json::private::Number":1.5}"#, false),
    ] {
        assert_eq!(read(a) == read(b), equal, "{a} and {b}");
        assert_eq!(digest(&read(a)) == digest(&read(b)), equal, "digests of {a} and {b}");
    }
}

#[test]
fn tolerance_is_exact_at_its_edge() {
    for (tolerance, a, b, equal) in [
        ("0.1", "[1.0]", "[1.1]", true),
        ("0.1", "1", "1.1000000000000000000001", false),
        ("1", "1e999999999", "1e-999999999", false),
        ("1", "1", "1e-999999999", true),
        ("1", "1", "-1e-999999999", false),
        ("0.5", "12345678901234567890123456", "12345678901234567890123457", false),
    ] {
        assert_eq!(rules(Some(tolerance), &[]).equal(&read(a), &read(b)), equal, "{a} and {b}");
    }
}

#[test]
fn relative_tolerance_is_an_exact_share_of_the_expected_number() {
    for (share, expected, actual, equal) in [
        ("0.1", "100", "110", true),
        ("0.1", "100", "90", true),
        ("0.1", "90", "100", false),
        ("0.1", "-0.3", "-0.33", true),
        ("0.1", "-0.3", "-0.33000000000000000000001", false),
        ("0.1", "0", "1e-999999999", false),
        ("0", "1", "1.0", true),
        ("1", "5", "0", true),
        ("1", "5", "-1e-999999999", false),
        ("0.25", "4e999999999", "5e999999999", true),
        ("0.25", "4e-999999999", "5.0000001e-999999999", false),
        ("1e-999999999", "1e999999999", "1", false),
    ] {
        let [a, b] = [expected, actual].map(read);
        let loose = relative(share, None, &[]);
        assert_eq!(loose.equal(&a, &b), equal, "{expected} and {actual}");
        assert_eq!(diff(&loose, &a, &b).1 == 0, equal, "{expected} and {actual}");
    }
}

#[test]
fn relative_tolerance_reads_the_last_digit_of_a_long_number() {
    let [twos, threes] = ["2", "3"].map(|digit| digit.repeat(100_000));
    let half = relative("0.5", None, &[]);
    assert!(half.equal(&read(&twos), &read(&threes)));
    assert!(!half.equal(&read(&twos), &read(&format!("{threes}.001"))));
}

#[test]
fn a_share_agrees_with_the_product_of_machine_integers() {
    let factors = [0, 1, 25, 999_999_999, 1_000_000_000, 999_999_999_999_999_999, u64::MAX];
    for a in factors.map(u128::from) {
        for b in factors.map(u128::from) {
            let loose = relative(&b.to_string(), None, &[]);
            let [start, edge, past] = [a, a + a * b, a + a * b + 1].map(|n| read(&n.to_string()));
            assert!(loose.equal(&start, &edge) && !loose.equal(&start, &past), "{a} × {b}");
        }
    }
}

#[test]
fn either_tolerance_is_enough() {
    let both = relative("0.01", Some("0.5"), &[]);
    assert!(both.equal(&read("0 1000"), &read("0.5 1010")));
    assert!(!both.equal(&read("100"), &read("101.5")));
}

#[test]
fn any_tolerance_or_pattern_makes_rules_loose() {
    assert!(!Rules::default().is_loose());
    assert!(rules(Some("0"), &[]).is_loose());
    assert!(rules(None, &[""]).is_loose());
    let share = relative("1e-6", None, &[]);
    assert!(share.is_loose());
    assert_eq!(serde_json::to_value(share).unwrap()["relative-tolerance"], "1e-6");
}

#[test]
fn unordered_arrays_keep_their_counts_and_their_scope() {
    for (pointers, a, b, equal) in [
        (&["/s"][..], r#"{"s":[1,2,2]}"#, r#"{"s":[2,1,2]}"#, true),
        (&["/s"], r#"{"s":[1,2,2]}"#, r#"{"s":[2,1,1]}"#, false),
        (&["/s"], r#"{"t":[1,2]}"#, r#"{"t":[2,1]}"#, false),
        (&[""], "[[1,2],[3]]", "[[3],[2,1]]", false),
        (&["", "/*"], "[[1,2],[3]]", "[[3],[2,1]]", true),
        (&["/1"], "[[1,2],[3,4]]", "[[1,2],[4,3]]", true),
        (&[""], "1 2", "2 1", false),
    ] {
        assert_eq!(rules(None, pointers).equal(&read(a), &read(b)), equal, "{a} and {b}");
    }
}

#[test]
fn arrays_are_aligned() {
    assert_eq!(differences("[1,2,3,4]", "[1,9,2,3,4]"), [(1, "/1".into(), Change::Extra)]);
    assert_eq!(
        differences("[1,2,3,4,5,6]", "[2,3,4,5,6,7]"),
        [(1, "/0".into(), Change::Missing), (1, "/5".into(), Change::Extra)]
    );
    assert_eq!(differences("1 2 3", "1 3"), [(2, String::new(), Change::Missing)]);
    assert_eq!(
        differences(r#"{"a/~":[0]}"#, r#"{"a/~":[1]}"#),
        [(1, "/a~1~0/0".into(), Change::Changed)]
    );
}

#[test]
fn long_strings_are_cut_around_the_difference() {
    let [a, b] = ["x", "y"].map(|c| read(&format!("\"{0}{c}{0}\"", "é".repeat(500))));
    let [a, b] = diff(&Rules::default(), &a, &b).0[0].shown();
    assert!(a.contains("éxé") && b.contains("éyé") && a.chars().count() < 80, "{a}");
}

#[test]
fn common_mistakes_are_named_and_located() {
    for (text, message, line, column) in [
        ("1\nTrue", "True is Python", 2, 1),
        ("[None]", "None is Python", 1, 2),
        ("{'a': 1}", "single quotes", 1, 2),
        ("[“a”]", "curly quote", 1, 2),
        ("[[1]\r\n [2]]", "comma is missing", 1, 4),
        ("{\"é\":1 \"b\":2}", "comma is missing", 1, 6),
        ("[1,\n]", "trailing comma", 1, 3),
        ("{\"a\":1,}", "trailing comma", 1, 7),
        ("[1] // one", "no comments", 1, 5),
        ("[1,\u{a0}2]", "no-break space", 1, 4),
        ("[1]]", "stray ]", 1, 4),
        ("```json\n1\n```", "Markdown fence", 1, 1),
        ("{\"a\":[1}", "does not match the [", 1, 8),
        ("[[1]", "never closed", 1, 1),
        ("[\"home],[\"white\"]", "closing quote", 1, 2),
        ("[\"two\nlines\"]", "not closed on its line", 1, 2),
        ("{\"a\":1,\"a\" :2}", "\"a\" is repeated", 1, 8),
        ("[1],[2]", "between whole values", 1, 4),
        ("[07]", "not a JSON number", 1, 2),
        ("{a:1}", "a is not JSON", 1, 2),
        ("[NaN]", "no NaN", 1, 2),
        ("\"a\\qb\"", "escape", 1, 3),
        ("1e1234567890123456789012345678901", "exponent", 1, 1),
    ] {
        let error = parse(text).unwrap_err();
        assert!(error.message.contains(message), "{text}: {}", error.message);
        assert_eq!((error.place.line, error.place.column), (line, column), "{text}");
    }
}

#[test]
fn prose_is_told_from_a_broken_value() {
    for (text, is_prose) in [
        ("> make run\n1", true),
        ("[INFO] go", true),
        ("2026-01-02 up", true),
        ("tru", false),
        ("07", false),
        ("[1, x]", false),
    ] {
        assert_eq!(parse(text).unwrap_err().is_prose, is_prose, "{text}");
    }
}

#[test]
fn nesting_stops_where_the_docs_say() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    assert!(parse(&nested(127)).is_ok());
    assert!(parse(&nested(128)).unwrap_err().message.contains("more than 127 deep"));
}

#[test]
fn values_are_located_among_any_keys() {
    let raw = "$serde_json::private::RawValue";
    let text = format!("{{\"{raw}\":0}}\n[{{\"{raw}\":\n [\"]\", {{}}],\n \"\\u0061\" : 7}}]");
    let [first, second] = [Step::Index(0), Step::Index(1)];
    let key = |key: &str| Step::Key(key.into());
    for (value, path, at_key, expected) in [
        (0, vec![key(raw)], false, (1, 35, "0")),
        (1, vec![first.clone(), key(raw), second], false, (3, 8, "{}")),
        (1, vec![first.clone(), key("a")], false, (4, 13, "7")),
        (1, vec![first.clone(), key("a")], true, (4, 2, "\"\\u0061\"")),
        (1, vec![first.clone(), key(raw), Step::Index(2)], false, (3, 2, "[\"]\", {}]")),
        (1, vec![first.clone(), key("a"), first], false, (4, 13, "7")),
        (2, vec![], false, (4, 16, "")),
    ] {
        let place = locate(&text, value, &path, at_key);
        assert_eq!((place.line, place.column, &*place.excerpt.culprit), expected, "{path:?}");
    }
}

#[test]
fn a_span_may_split_a_character_or_pass_the_end() {
    assert_eq!(Place::of("aéb", 2..4).excerpt.culprit, "éb");
    assert_eq!(Place::of("aéb", 0..2).excerpt.culprit, "a");
    assert_eq!(Place::of("aéb", 9..12).column, 4);
}

#[test]
fn a_stray_bracket_is_laid_out_like_any_token() {
    assert_eq!(lay_out("1 ] 2", JsonLayout::Compact), "1 ] 2");
}

/// Few distinct leaves, so that equal and nearly equal values are common.
fn stock_value() -> impl Strategy<Value = serde_json::Value> {
    let leaf = prop_oneof![
        (0..3).prop_map(Into::into),
        "[a\"\\\\ ]{0,2}".prop_map(Into::into),
        Just(().into())
    ];
    leaf.prop_recursive(3, 24, 6, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..6).prop_map(Into::into),
            prop::collection::btree_map("[ab]", inner, 0..3).prop_map(serde_json::Value::from_iter),
        ]
    })
}

fn can_pair(left: &[(i32, i32)], right: &[(i32, i32)]) -> bool {
    let Some((a, rest)) = left.split_first() else { return true };
    (0..right.len()).any(|at| {
        (a.0 - right[at].0).abs() <= 1
            && (a.1 - right[at].1).abs() <= 1
            && can_pair(rest, &[&right[..at], &right[at + 1..]].concat())
    })
}

/// The size of a maximum matching, by Kuhn's method over every pair.
fn most_pairs<T>(left: &[T], right: &[T], fits: impl Fn(&T, &T) -> bool) -> usize {
    fn place(
        at: usize,
        edges: &[Vec<usize>],
        holders: &mut [Option<usize>],
        seen: &mut [bool],
    ) -> bool {
        for &other in &edges[at] {
            if !std::mem::replace(&mut seen[other], true)
                && holders[other].is_none_or(|holder| place(holder, edges, holders, seen))
            {
                holders[other] = Some(at);
                return true;
            }
        }
        false
    }
    let neighbours = |a| (0..right.len()).filter(|&at| fits(a, &right[at])).collect();
    let edges: Vec<Vec<usize>> = left.iter().map(neighbours).collect();
    let mut holders = vec![None; right.len()];
    let placed = |&at: &usize| place(at, &edges, &mut holders, &mut vec![false; right.len()]);
    (0..left.len()).filter(placed).count()
}

type LineSegment = [(i32, i32); 2];

/// Segments in a box of some size, and the same ones shuffled, turned and moved by about 1.
fn noisy_segments(rng: &mut fastrand::Rng) -> [Vec<LineSegment>; 2] {
    let (width, height) = (rng.i32(1..12), rng.i32(1..40));
    let count = rng.usize(..70);
    let mut point = || (rng.i32(0..width), rng.i32(0..height));
    let left: Vec<LineSegment> = (0..count).map(|_| [point(), point()]).collect();
    let mut right = left.clone();
    let turns = rng.bool();
    for segment in &mut right {
        for (x, y) in &mut *segment {
            *x += rng.i32(-1..=1);
            *y += if rng.u8(..) == 0 { 3 } else { rng.i32(-1..=1) };
        }
        if turns && rng.bool() {
            segment.reverse();
        }
    }
    rng.shuffle(&mut right);
    if rng.u8(..8) == 0 {
        right.pop();
    }
    [left, right]
}

#[test]
fn large_noisy_sets_leave_as_few_unpaired_as_brute_force() {
    let near = |a: (i32, i32), b: (i32, i32)| (a.0 - b.0).abs() <= 1 && (a.1 - b.1).abs() <= 1;
    let as_written = |a: &LineSegment, b: &LineSegment| near(a[0], b[0]) && near(a[1], b[1]);
    let either_way =
        |a: &LineSegment, b: &LineSegment| as_written(a, b) || as_written(a, &[b[1], b[0]]);
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let [left, right] = noisy_segments(&mut rng);
        let [a, b] = [&left, &right].map(|side| {
            let point = |(x, y)| format!(r#"{{"x":{x}e-1,"y":[{y}e-1]}}"#);
            let segments = side.iter().map(|segment| format!("[{}]", segment.map(point).join(",")));
            read(&format!("[{}]", segments.collect::<Vec<_>>().join(",")))
        });
        for (pointers, pairs) in [
            (&[""][..], most_pairs(&left, &right, as_written)),
            (&["", "/*"], most_pairs(&left, &right, either_way)),
        ] {
            let loose = rules(Some("0.1"), pointers);
            let unpaired = left.len() + right.len() - 2 * pairs;
            assert_eq!(loose.equal(&a, &b), unpaired == 0, "{left:?} and {right:?}");
            assert_eq!(diff(&loose, &a, &b).1, unpaired, "{left:?} and {right:?}");
        }
    }
}

#[test]
fn sets_under_a_relative_tolerance_leave_as_few_unpaired_as_brute_force() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..400 {
        let percent = rng.choice([0, 5, 10, 25, 50, 99, 100]).unwrap();
        let slack = rng.choice([0, 0, 2]).unwrap();
        let near = |a: i32, b: i32| (a - b).abs() * 100 <= (percent * a.abs()).max(slack * 100);
        let as_written = |a: &[i32; 2], b: &[i32; 2]| near(a[0], b[0]) && near(a[1], b[1]);
        let either_way =
            |a: &[i32; 2], b: &[i32; 2]| as_written(a, b) || as_written(a, &[b[1], b[0]]);

        let size = rng.i32(1..200);
        let count = rng.usize(..40);
        let left: Vec<_> =
            (0..count).map(|_| [rng.i32(-size..size), rng.i32(-size..size)]).collect();
        let overshoot = rng.i32(0..2);
        let mut right = left.clone();
        for number in right.as_flattened_mut() {
            let reach = number.abs() * percent / 100 + overshoot;
            *number += rng.i32(-reach..=reach);
        }
        if rng.bool() {
            right.iter_mut().step_by(2).for_each(|point| point.reverse());
        }
        rng.shuffle(&mut right);

        let points = [&left, &right].map(|side| read(&format!("{side:?}")));
        let flat = [left.as_flattened(), right.as_flattened()];
        let numbers = flat.map(|side| read(&format!("{side:?}")));
        let tolerance = if slack == 0 { None } else { Some("2") };
        for ([a, b], pointers, alone) in [
            (&numbers, &[""][..], 2 * count - most_pairs(flat[0], flat[1], |a, b| near(*a, *b))),
            (&points, &[""], count - most_pairs(&left, &right, as_written)),
            (&points, &["", "/*"], count - most_pairs(&left, &right, either_way)),
        ] {
            let loose = relative(&format!("{percent}e-2"), tolerance, pointers);
            assert_eq!(loose.equal(a, b), alone == 0, "{percent}%: {left:?} and {right:?}");
            assert_eq!(diff(&loose, a, b).1, 2 * alone, "{percent}%: {left:?} and {right:?}");
        }
    }
}

#[test]
fn a_set_too_long_for_one_sort_pairs_up() {
    let mut numbers: Vec<i64> = (0..40_000).collect();
    let sorted = [Value::array(numbers.clone())];
    fastrand::Rng::with_seed(1).shuffle(&mut numbers);
    assert!(rules(Some("0.5"), &[""]).equal(&sorted, &[Value::array(numbers)]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn no_differences_exactly_when_equal(a in stock_value(), b in stock_value(), same: bool) {
        let b = if same { a.clone() } else { b };
        let (left, right) = (read(&format!("{a}")), read(&format!("{b:#}")));
        prop_assert_eq!(diff(&Rules::default(), &left, &right).1 == 0, a == b);
        let loose = rules(Some("1"), &["/*", "/a/1"]);
        prop_assert_eq!(diff(&loose, &left, &right).1 == 0, loose.equal(&left, &right));
    }

    #[test]
    fn one_insertion_is_one_difference(items in prop::collection::vec(0..4, 0..30), at: prop::sample::Index, new in 0..4) {
        let mut longer = items.clone();
        longer.insert(at.index(items.len() + 1), new);
        prop_assert_eq!(differences(&format!("{items:?}"), &format!("{longer:?}")).len(), 1);
    }

    #[test]
    fn tolerance_agrees_with_integer_arithmetic(a in -300..300_i32, b in -30..30_i32, slack in 0..300_i32) {
        let loose = rules(Some(&format!("{slack}e-2")), &[]);
        let equal = loose.equal(&read(&format!("{a}e-2")), &read(&format!("{b}e-1")));
        prop_assert_eq!(equal, (a - b * 10).abs() <= slack);
    }

    #[test]
    fn numbers_too_close_for_floats_are_compared_exactly(
        a in -(1_i128 << 70)..1 << 70,
        slack in 0..1_i128 << 70,
        [a_shift, slack_shift] in [0..70_u32, 0..70_u32],
        miss in -2..=2_i128,
        scale in prop::sample::select(&["", "e-9", "e-330", "e-345", "e288", "e400"][..]),
    ) {
        let (a, slack) = (a >> a_shift, slack >> slack_shift);
        let b = a + slack + miss;
        let [x, y] = [a, b].map(|digits: i128| read(&format!("{digits}{scale}")));
        let loose = rules(Some(&format!("{slack}{scale}")), &[]);
        prop_assert_eq!(loose.equal(&x, &y), (a - b).abs() <= slack);
        prop_assert_eq!(x.cmp(&y), a.cmp(&b));
    }

    #[test]
    fn relative_tolerance_agrees_with_integer_arithmetic(
        units in -(1_i128 << 60)..1 << 60,
        shift in 0..60_u32,
        parts in 0..=10_i128.pow(12),
        side in prop::sample::select(&[-1, 1_i128][..]),
        miss in -2..=2_i128,
        scale in prop::sample::select(&["", "e-9", "e-330", "e-345", "e278", "e400"][..]),
    ) {
        let units = units >> shift;
        let expected = units * 10_i128.pow(12);
        let slack = units.abs() * parts;
        let actual = expected + side * slack + miss;
        let [a, b] = [expected, actual].map(|digits| read(&format!("{digits}{scale}")));
        let loose = relative(&format!("{parts}e-12"), None, &[]);
        prop_assert_eq!(loose.equal(&a, &b), (actual - expected).abs() <= slack);
    }

    #[test]
    fn sets_under_a_tolerance_agree_with_brute_force(pairs in prop::collection::vec(((0..3, 0..4), (0..3, 0..4)), 0..6)) {
        let (left, right): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let [a, b] = [&left, &right].map(|side| read(&serde_json::to_string(side).unwrap()));
        prop_assert_eq!(rules(Some("1"), &[""]).equal(&a, &b), can_pair(&left, &right));
    }

    #[test]
    fn layouts_keep_the_values(a in stock_value(), b in stock_value()) {
        let text = format!("{a}\n{b:#}");
        for layout in [JsonLayout::Pretty, JsonLayout::Compact, JsonLayout::Padded] {
            prop_assert_eq!(read(&lay_out(&text, layout)), read(&text));
        }
        prop_assert_eq!(lay_out(&text, JsonLayout::Pretty), format!("{a:#}\n{b:#}\n"));
        prop_assert_eq!(read(&readable(&read(&text))), read(&text));
    }

    #[test]
    fn damaged_json_never_panics(
        value in stock_value(),
        at: prop::sample::Index,
        cut in 0..3_usize,
        damage in "[\\[\\]{}\",:\\\\'u0ed#`/\\- \n\r\té”😀\u{0}\u{85}\u{feff}]{0,4}",
    ) {
        let mut text = format!("{value} {value:#}");
        let at = at.index(text.len());
        text.replace_range(at..text.len().min(at + cut), &damage);
        let _ = parse(&text);
        lay_out(&text, JsonLayout::Pretty);
        locate(&text, 1, &[Step::Index(1), Step::Key("a".into())], cut == 0);
    }

    #[test]
    fn any_text_is_read_or_explained(text in "[\\[\\]{}\",:\\\\'a1te.\\- \n\ré“\u{a0}]{0,12}") {
        if let Err(error) = parse(&text) {
            prop_assert!(!error.message.is_empty() && !error.help.is_empty());
        }
    }
}
