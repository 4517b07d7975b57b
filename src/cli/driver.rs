use std::io::{self, BufReader};

use anyhow::Result;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::console::{self, Stream};
use super::values;
use crate::games::Game;
use crate::json::Value;

/// Be the built-in driver: requests on stdin, one reply a line on stdout
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest driver backgammon < input1.json
  testfest run tests --driver 'testfest driver santorini'")]
pub struct Args {
    /// Which protocol to speak
    #[arg(value_parser = values::game())]
    game: &'static dyn Game,
}

impl Args {
    pub fn run(&self) -> Result<bool> {
        let stdin = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(io::stdin().lock());
        let requests =
            serde_json::Deserializer::from_reader(BufReader::new(stdin)).into_iter::<Value>();
        for (number, request) in (1..).zip(requests) {
            let problem = match request.as_ref().map(|request| self.game.answer(request)) {
                Ok(Ok(reply)) => {
                    Stream::Out.send(|out| out.write_all(format!("{reply}\n").as_bytes()))?;
                    continue;
                }
                Ok(Err(flaws)) if flaws.iter().all(|flaw| flaw.unspecified) => continue,
                Ok(Err(flaws)) if self.game.takes_streams() => {
                    format!("request {number}: {}", flaws[0].message)
                }
                Ok(Err(flaws)) => flaws[0].message.clone(),
                Err(error) => format!("the input is not JSON: {error}"),
            };
            console::complain(problem);
            return Ok(false);
        }
        Ok(true)
    }
}
