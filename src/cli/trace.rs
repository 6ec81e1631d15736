//! `crdgate trace`

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::Verdict;
use super::setup::RepositoryFlags;
use crate::engine::model::key::Key;
use crate::engine::traffic::endpoint::Port;
use crate::engine::traffic::question::{
    Header, HttpRequest, Party, Question, Url, gateway_named, ingress_class_named,
};
use crate::report::trace::{self as report, TraceFormat};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("question").required(true).args(["url", "from"]))]
#[command(
    after_help = "A PEER is KIND/NAMESPACE/NAME of a workload, Pod or Service, an IP address, or \
        entity/NAME.\n\
    Exit status: 0 the traffic arrives or may, 1 it does not, 2 the command could not run."
)]
pub struct TraceArgs {
    /// Files, folders, or - for standard input, which is the default without --cluster
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Follow a request for this URL
    #[arg(long)]
    url: Option<Url>,
    /// The Gateway that gets the request, where several could
    #[arg(long, value_name = "NS/NAME", value_parser = gateway_named, conflicts_with = "from")]
    gateway: Option<Key>,
    /// The same for the class of an Ingress
    #[arg(long, value_name = "NAME", conflicts_with_all = ["from", "gateway"])]
    ingress_class: Option<String>,
    /// The request's method
    #[arg(long, default_value = "GET", conflicts_with = "from")]
    method: String,
    /// A header of the request
    #[arg(long, value_name = "NAME: VALUE", conflicts_with = "from")]
    header: Vec<Header>,
    /// Follow a connection from this peer
    #[arg(long, value_name = "PEER", requires_all = ["to", "port"])]
    from: Option<Party>,
    /// Where the connection goes
    #[arg(long, value_name = "PEER", conflicts_with = "url")]
    to: Option<Party>,
    /// The port that the client dials, such as 8080/TCP
    #[arg(long, value_name = "N/PROTOCOL", conflicts_with = "url")]
    port: Option<Port>,
    /// The format of the answer
    #[arg(long, short, value_enum, default_value_t)]
    output: TraceFormat,
    #[command(flatten)]
    sources: RepositoryFlags,
}

impl TraceArgs {
    fn question(&self) -> Result<Question> {
        match (
            self.url.clone(),
            self.from.clone(),
            self.to.clone(),
            self.port,
        ) {
            (Some(url), ..) => {
                let request = HttpRequest {
                    url,
                    method: self.method.to_ascii_uppercase(),
                    headers: self.header.clone(),
                };
                let class = self.ingress_class.as_deref();
                Ok(Question::Request {
                    request,
                    gateway: self.gateway.clone().or(class.map(ingress_class_named)),
                })
            }
            (None, Some(from), Some(to), Some(port)) => Ok(Question::Connection { from, to, port }),
            _ => bail!("give --url, or --from, --to and --port"),
        }
    }
}

pub fn run(args: TraceArgs) -> Result<Verdict> {
    let question = args.question()?;
    let analysis = args.sources.analyse_with_endpoints(&args.paths)?;
    let not_seen = analysis.not_seen();
    let answers = analysis
        .trace(&question)
        .inspect_err(|_| not_seen.sentences().for_each(super::complain))?;
    let names_scopes = analysis.head.scopes.len() > 1;
    let answer = report::TracedQuestion {
        question: &question,
        traces: &answers,
        names_scopes,
        not_seen: &not_seen,
    };
    super::print(|out| report::write(args.output, &answer, out))?;
    Ok(if answer.arrives().is_no() {
        Verdict::Faulty
    } else {
        Verdict::Clean
    })
}
