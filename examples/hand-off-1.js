// Round 1: the site wants a person, so the agent hands the tab over and ends its script.
await taskSpaces.useOrCreate("orders");
await page.goto(`${process.env.SITE ?? "http://localhost:3000"}/orders`);
if ((await page.title()) === "Sign in") {
  await taskSpaces.handOff();
  console.log("Please sign in, and tell me when you have.");
}
