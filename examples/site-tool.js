// Calls a tool of learnings/github. Run it from this folder, which is then the workspace.
await taskSpaces.useOrCreate("issues");
await page.goto(`${process.env.SITE ?? "http://localhost:3000"}/issues`);
console.log(await site.runTool("github", "searchIssues", { query: "bug" }));
