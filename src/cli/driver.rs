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
            match self.answer(number, request) {
                Ok(Some(reply)) => {
                    Stream::Out.send(|out| out.write_all(format!("{reply}\n").as_bytes()))?
                }
                Ok(None) => {}
                Err(complaint) => {
                    console::complain(complaint);
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    /// The reply, if the protocol defines one, or why the request is refused.
    fn answer(
        &self,
        number: usize,
        request: serde_json::Result<Value>,
    ) -> Result<Option<Value>, String> {
        let request = request.map_err(|error| format!("the input is not JSON: {error}"))?;
        match self.game.answer(&request) {
            Ok(reply) => Ok(Some(reply)),
            Err(flaws) if flaws.iter().all(|flaw| flaw.unspecified) => Ok(None),
            Err(flaws) if self.game.takes_streams() => {
                Err(format!("request {number}: {}", flaws[0].message))
            }
            Err(flaws) => Err(flaws[0].message.clone()),
        }
    }
}
