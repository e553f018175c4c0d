import {
  Autocomplete,
  MantineProvider,
  MultiSelect,
  Pagination,
  Select,
  Slider,
  Stack,
  Switch,
  Table,
} from "@mantine/core";
import "@mantine/core/styles.css";
import { DateInput } from "@mantine/dates";
import "@mantine/dates/styles.css";
import { FRUITS, PEOPLE, TOWNS } from "./data.js";
import { mount } from "./react.jsx";

mount(({ values: { page = 1, ...values }, set }) => (
  <MantineProvider>
    <Stack w={500}>
      <Select label="Fruit" data={FRUITS} value={values.fruit} onChange={set("fruit")} />
      <MultiSelect label="Basket" data={FRUITS} value={values.fruits} onChange={set("fruits")} hidePickedOptions />
      <Autocomplete label="Town" data={TOWNS} limit={5} onOptionSubmit={set("town")} />
      <DateInput label="Due" onChange={set("date")} />
      <Slider thumbLabel="Volume" max={500} value={values.volume} onChange={set("volume")} />
      <Switch label="Alerts" checked={values.alerts} onChange={({ target }) => set("alerts")(target.checked)} />
      <div id="people">
        <Table
          data={{
            head: ["Name", "Age"],
            body: PEOPLE.slice(page * 10 - 10, page * 10).map(({ name, age }) => [name, age]),
          }}
        />
        <Pagination total={3} value={page} onChange={set("page")} />
      </div>
    </Stack>
  </MantineProvider>
));
