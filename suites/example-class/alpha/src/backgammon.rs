//! A correct Backgammon driver.
//!
//! The grammar fixes the place of every word, so punctuation can be skipped.

use std::io;

const BAR: usize = 0;
const HOME: usize = 25;

fn side(word: &str) -> usize {
    usize::from(word == "white")
}

fn slot(word: &str) -> usize {
    match word {
        "bar" => BAR,
        "home" => HOME,
        point => point.parse().expect("a point is a number"),
    }
}

fn list(counts: &[usize]) -> String {
    let mut positions = Vec::new();
    for (slot, &count) in counts.iter().enumerate() {
        let name = match slot {
            BAR => String::from("\"bar\""),
            HOME => String::from("\"home\""),
            point => point.to_string(),
        };
        positions.extend(vec![name; count]);
    }
    positions.join(",")
}

fn main() -> io::Result<()> {
    let text = io::read_to_string(io::stdin())?;
    let is_gap = |c: char| !c.is_alphanumeric() && c != '-';
    let words: Vec<_> = text.split(is_gap).filter(|w| !w.is_empty()).collect();

    // After the request's key come two colours, each followed by its 15 positions.
    let (board, steps) = words[1..].split_at(32);
    let mut counts = [[0; HOME + 1]; 2];
    for checkers in board.chunks(16) {
        for position in &checkers[1..] {
            counts[side(checkers[0])][slot(position)] += 1;
        }
    }

    let moves = steps.chunks_exact(3);
    let query = moves.remainder();
    for step in moves {
        counts[side(step[0])][slot(step[1])] -= 1;
        counts[side(step[0])][slot(step[2])] += 1;
    }

    if let [color, position] = query {
        println!("{}", counts[side(color)][slot(position)]);
    } else {
        let (black, white) = (list(&counts[0]), list(&counts[1]));
        println!(r#"{{"black":[{black}],"white":[{white}]}}"#);
    }
    Ok(())
}
