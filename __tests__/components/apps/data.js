// What every library's page offers, so that one test fits them all.
export const FRUITS = ["Apple", "Apricot", "Banana", "Cherry", "Grape", "Grapefruit", "Lemon"];
export const TOWNS = Array.from({ length: 400 }, (_, index) => `Town ${index + 1}`);
export const PEOPLE = Array.from({ length: 23 }, (_, index) => ({
  id: index + 1,
  // The first page ends with the same row that the second begins with.
  name: index === 10 ? "Person 10" : `Person ${index + 1}`,
  age: index === 10 ? 29 : 20 + index,
}));
export const CROWD = Array.from({ length: 300 }, (_, index) => ({
  id: index + 1,
  name: `Person ${index + 1}`,
  age: index % 7,
}));
export const START = { fruit: "Apple", fruits: ["Cherry"], town: null, date: null, volume: 10, alerts: false };
export const optionsOf = (labels) => labels.map((label) => ({ label, value: label }));
