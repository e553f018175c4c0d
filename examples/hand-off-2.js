// Round 2: the user has answered, so the agent takes the same tab back.
await taskSpaces.takeOver("orders");
if ((await page.title()) === "Orders") {
  console.log(await page.snapshot());
  await taskSpaces.complete("orders", { keep: false });
} else {
  await taskSpaces.handOff();
  console.log("You are not signed in yet.");
}
