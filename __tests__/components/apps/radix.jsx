import { DropdownMenu, Select, Slider, Switch } from "radix-ui";
import { FRUITS } from "./data.js";
import { mount } from "./react.jsx";

const popup = { background: "white", border: "1px solid", padding: 4 };

mount(({ values, set }) => (
  <form style={{ display: "grid", gap: 20, width: 400 }}>
    <Select.Root value={values.fruit} onValueChange={set("fruit")}>
      <Select.Trigger aria-label="Fruit">
        <Select.Value />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content style={popup}>
          <Select.Viewport>
            {FRUITS.map((fruit) => (
              <Select.Item key={fruit} value={fruit}>
                <Select.ItemText>{fruit}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
    <DropdownMenu.Root>
      <DropdownMenu.Trigger aria-label="Basket">{values.fruits.join(", ")}</DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content style={popup}>
          {FRUITS.map((fruit) => (
            <DropdownMenu.CheckboxItem
              key={fruit}
              checked={values.fruits.includes(fruit)}
              onCheckedChange={(isOn) =>
                set("fruits")(isOn ? [...values.fruits, fruit] : values.fruits.filter((one) => one !== fruit))
              }
            >
              {fruit}
            </DropdownMenu.CheckboxItem>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
    <Slider.Root
      max={500}
      value={[values.volume]}
      onValueChange={([volume]) => set("volume")(volume)}
      style={{ position: "relative", display: "flex", height: 20 }}
    >
      <Slider.Track style={{ flexGrow: 1, background: "silver" }} />
      <Slider.Thumb aria-label="Volume" style={{ display: "block", width: 20, height: 20, background: "black" }} />
    </Slider.Root>
    <Switch.Root aria-label="Alerts" checked={values.alerts} onCheckedChange={set("alerts")} style={{ height: 20 }} />
  </form>
));
