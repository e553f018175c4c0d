import { AutoComplete, DatePicker, Form, Select, Slider, Switch, Table } from "antd";
import { CROWD, FRUITS, optionsOf, PEOPLE, TOWNS } from "./data.js";
import { mount } from "./react.jsx";

const columns = [
  { title: "Name", dataIndex: "name", sorter: true },
  { title: "Age", dataIndex: "age" },
];

mount(({ values, set }) => (
  <Form layout="vertical" style={{ width: 500 }}>
    <Form.Item label="Fruit" htmlFor="fruit">
      <Select id="fruit" options={optionsOf(FRUITS)} value={values.fruit} onChange={set("fruit")} />
    </Form.Item>
    <Form.Item label="Basket" htmlFor="basket">
      <Select id="basket" mode="multiple" options={optionsOf(FRUITS)} value={values.fruits} onChange={set("fruits")} />
    </Form.Item>
    <Form.Item label="Town" htmlFor="town">
      <AutoComplete id="town" options={optionsOf(TOWNS)} showSearch={{ filterOption: true }} onSelect={set("town")} />
    </Form.Item>
    <Form.Item label="Far" htmlFor="far">
      <Select id="far" placeholder="Choose" options={optionsOf(TOWNS)} onChange={set("far")} />
    </Form.Item>
    <Form.Item label="Due" htmlFor="due">
      <DatePicker id="due" onChange={(_, text) => set("date")(text)} />
    </Form.Item>
    <Slider ariaLabelForHandle="Volume" max={500} value={values.volume} onChange={set("volume")} />
    <Form.Item label="Alerts" htmlFor="alerts">
      <Switch id="alerts" checked={values.alerts} onChange={set("alerts")} />
    </Form.Item>
    <div id="people">
      <Table rowKey="id" columns={columns} dataSource={PEOPLE} scroll={{ y: 500 }} />
    </div>
    <div id="crowd">
      <Table virtual rowKey="id" columns={columns} dataSource={CROWD} pagination={false} scroll={{ x: 400, y: 300 }} />
    </div>
  </Form>
));
