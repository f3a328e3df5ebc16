//! `berth project`.

use berth_protocol::Result;
use berth_protocol::api::{AddProject, ListProjects, MoveProject, Project, RemoveProject};

use super::{Berth, absolute};
use crate::arguments::ProjectCommand;
use crate::print;

pub async fn run(Berth { client, printer }: &Berth, command: ProjectCommand) -> Result<()> {
    match command {
        ProjectCommand::Add { dir } => {
            let project = client.call(AddProject { path: absolute(client, &dir)? }).await?;
            printer.show(&project, |project| {
                vec![format!("Project {} is {}", project.id, project.path.display())]
            })
        }
        ProjectCommand::Ls => printer.show(&client.call(ListProjects {}).await?, |projects| {
            let row = |project: &Project| {
                [project.id.clone(), project.name.clone(), project.path.display().to_string()]
            };
            print::table(["ID", "NAME", "PATH"], projects.iter().map(row), "No projects.")
        }),
        ProjectCommand::Move { project, dir } => printer.show(
            &client.call(MoveProject { project, path: absolute(client, &dir)? }).await?,
            |_| Vec::new(),
        ),
        ProjectCommand::Remove { project } => {
            printer.show(&client.call(RemoveProject { project }).await?, |()| Vec::new())
        }
    }
}
