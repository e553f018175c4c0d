// One labelled form in each of three libraries. The address's fragment says which.
import "@mantine/core/styles.css";
import * as Mantine from "@mantine/core";
import * as Mui from "@mui/material";
import * as Ant from "antd";
import { createRoot } from "react-dom/client";

const FORMS = {
  mui: (
    <form>
      <Mui.TextField label="Name" />
      <Mui.Autocomplete options={["Assam"]} renderInput={(given) => <Mui.TextField {...given} label="Tea" />} />
      <Mui.FormControlLabel control={<Mui.Switch />} label="Gift" />
      <Mui.Button variant="contained">Order</Mui.Button>
    </form>
  ),
  antd: (
    <Ant.Form>
      <Ant.Form.Item label="Name" name="name">
        <Ant.Input />
      </Ant.Form.Item>
      <Ant.Form.Item label="Tea" name="tea">
        <Ant.Select options={[{ value: "Assam" }]} />
      </Ant.Form.Item>
      <Ant.Checkbox>Gift</Ant.Checkbox>
      <Ant.Button>Order</Ant.Button>
    </Ant.Form>
  ),
  mantine: (
    <Mantine.MantineProvider>
      <Mantine.TextInput label="Name" />
      <Mantine.Select label="Tea" data={["Assam"]} />
      <Mantine.Switch label="Gift" />
      <Mantine.Button variant="default">Order</Mantine.Button>
    </Mantine.MantineProvider>
  ),
};

document.documentElement.lang = "en";
document.title = "Order";
createRoot(document.body.appendChild(document.createElement("main"))).render(FORMS[location.hash.slice(1)]);
