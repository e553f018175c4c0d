import { Autocomplete, FormControlLabel, MenuItem, Slider, Stack, Switch, TextField } from "@mui/material";
import { DataGrid } from "@mui/x-data-grid";
import { DatePicker, LocalizationProvider } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { CROWD, FRUITS, PEOPLE, TOWNS } from "./data.js";
import { mount } from "./react.jsx";

const columns = [
  { headerName: "Name", field: "name" },
  { headerName: "Age", field: "age" },
];
const items = FRUITS.map((fruit) => (
  <MenuItem key={fruit} value={fruit}>
    {fruit}
  </MenuItem>
));
const paged = { pagination: { paginationModel: { pageSize: 10 } } };

mount(({ values, set }) => (
  <Stack spacing={2} sx={{ width: 500 }}>
    <TextField select label="Fruit" value={values.fruit} onChange={({ target }) => set("fruit")(target.value)}>
      {items}
    </TextField>
    <TextField
      select
      slotProps={{ select: { multiple: true } }}
      label="Basket"
      value={values.fruits}
      onChange={({ target }) => set("fruits")(target.value)}
    >
      {items}
    </TextField>
    <Autocomplete
      options={TOWNS}
      value={values.town}
      onChange={(_, town) => set("town")(town)}
      renderInput={(props) => <TextField {...props} label="Town" />}
    />
    <LocalizationProvider dateAdapter={AdapterDayjs}>
      <DatePicker label="Due" onChange={(date) => set("date")(date?.format("YYYY-MM-DD"))} />
    </LocalizationProvider>
    <Slider aria-label="Volume" max={500} value={values.volume} onChange={(_, volume) => set("volume")(volume)} />
    <FormControlLabel
      label="Alerts"
      control={<Switch checked={values.alerts} onChange={(_, isOn) => set("alerts")(isOn)} />}
    />
    <div id="people">
      <DataGrid columns={columns} rows={PEOPLE} initialState={paged} pageSizeOptions={[10]} />
    </div>
    <div id="crowd" style={{ height: 350 }}>
      <DataGrid columns={columns} rows={CROWD} />
    </div>
  </Stack>
));
