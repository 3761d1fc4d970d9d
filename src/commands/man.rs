use anyhow::Result;
use clap::CommandFactory;

use crate::Cli;
use crate::output::Output;

/// Print the manual page, with every command's options
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker man > ~/.local/share/man/man1/pawnbroker.1")]
pub struct Man;

impl Man {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let (program, mut page) = (Cli::command(), Vec::new());
        let whole = clap_mangen::Man::new(program.clone());
        whole.render_title(&mut page)?;
        whole.render_name_section(&mut page)?;
        whole.render_synopsis_section(&mut page)?;
        whole.render_options_section(&mut page)?;
        let mut page = String::from_utf8(page)? + ".SH COMMANDS\n";
        for command in program.get_subcommands().filter(|command| !command.is_hide_set()) {
            let (part, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
            part.render_description_section(&mut text)?;
            part.render_options_section(&mut text)?;
            part.render_extra_section(&mut text)?;
            page += &format!(".SS \"pawnbroker {}\"\n", command.get_name());
            // The parts of one command are paragraphs here, not sections.
            for line in String::from_utf8(text)?.lines() {
                page += if line.starts_with(".SH") { ".PP" } else { line };
                page += "\n";
            }
        }
        output.document(&page)
    }
}
