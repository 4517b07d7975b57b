use std::fmt::Write;
use std::io::{self, BufReader, Read};

use anyhow::{Context, Result};
use compare::json::Value;
use games::Game;

use super::console::{self, Stream};
use super::values;
use crate::driver::serving::protocol::{self, Reply, ReplyLine, RequestLine};

/// Be the built-in driver: requests on stdin, one reply a line on stdout
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  testfest driver backgammon < input1.json
  testfest run tests --driver 'testfest driver santorini'
  testfest run tests --driver 'serve:testfest driver santorini --serve'")]
pub struct DriverCommand {
    /// Which protocol to speak
    #[arg(value_parser = values::game())]
    game: &'static dyn Game,
    /// Take many inputs, as serve:CMD sends them
    #[arg(long)]
    serve: bool,
}

impl DriverCommand {
    pub fn run(&self) -> Result<bool> {
        if self.serve {
            return self.serve();
        }
        let print =
            |reply: &Value| Stream::Out.send(|out| out.write_all(format!("{reply}\n").as_bytes()));
        let complaint = self.answer_all(io::stdin().lock(), print)?;
        let is_valid = complaint.is_none();
        if let Some(complaint) = complaint {
            console::complain(complaint);
        }
        Ok(is_valid)
    }

    fn serve(&self) -> Result<bool> {
        for line in io::stdin().lines() {
            let request: RequestLine = serde_json::from_str(&line?).context(protocol::EXAMPLE)?;
            let input = request.input().context(protocol::EXAMPLE)?;
            let mut output = String::new();
            let complaint =
                self.answer_all(&input[..], |reply| Ok(writeln!(output, "{reply}")?))?;
            let reply = complaint.map_or(Reply::Output(output), Reply::Rejected);
            Stream::Out.send(|out| {
                out.write_all(&protocol::to_line(&ReplyLine { seq: request.seq, reply }))
            })?;
        }
        Ok(true)
    }

    /// Stops at the first request that it refuses, and says why.
    fn answer_all(
        &self,
        input: impl Read,
        mut print: impl FnMut(&Value) -> Result<()>,
    ) -> Result<Option<String>> {
        let text = text::without_bom(input);
        let requests =
            serde_json::Deserializer::from_reader(BufReader::new(text)).into_iter::<Value>();
        for (number, request) in (1..).zip(requests) {
            match self.answer(number, request) {
                Ok(Some(reply)) => print(&reply)?,
                Ok(None) => {}
                Err(complaint) => return Ok(Some(complaint)),
            }
        }
        Ok(None)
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
