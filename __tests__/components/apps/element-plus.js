import ElementPlus from "element-plus";
import "element-plus/dist/index.css";
import { createApp, reactive } from "vue/dist/vue.esm-bundler.js";
import { CROWD, FRUITS, optionsOf, PEOPLE, START, TOWNS } from "./data.js";

const values = (window.values = reactive({ ...START, typed: "", page: 1 }));
const template = `
  <el-form label-position="top" style="width: 500px">
    <el-form-item label="Fruit">
      <el-select v-model="values.fruit"><el-option v-for="one in FRUITS" :key="one" :value="one" /></el-select>
    </el-form-item>
    <el-form-item label="Basket">
      <el-select v-model="values.fruits" multiple filterable><el-option v-for="one in FRUITS" :key="one" :value="one" /></el-select>
    </el-form-item>
    <el-form-item label="Town">
      <el-autocomplete v-model="values.typed" :fetch-suggestions="suggest" @select="values.town = $event.value" />
    </el-form-item>
    <el-form-item label="Far"><el-select-v2 v-model="values.far" :options="towns" /></el-form-item>
    <el-form-item label="Due"><el-date-picker v-model="values.date" value-format="YYYY-MM-DD" /></el-form-item>
    <el-form-item label="Volume"><el-slider v-model="values.volume" :max="500" /></el-form-item>
    <el-form-item label="Alerts"><el-switch v-model="values.alerts" /></el-form-item>
    <div id="people">
      <el-table :data="PEOPLE.slice(values.page * 10 - 10, values.page * 10)">
        <el-table-column prop="name" label="Name" sortable /><el-table-column prop="age" label="Age" />
      </el-table>
      <el-pagination v-model:current-page="values.page" :total="PEOPLE.length" layout="total, prev, pager, next" />
    </div>
    <div id="crowd"><el-table-v2 :columns="columns" :data="CROWD" :width="400" :height="300" /></div>
  </el-form>`;
const suggest = (text, answer) =>
  setTimeout(answer, 100, optionsOf(TOWNS.filter((town) => town.includes(text)).slice(0, 8)));
const columns = [
  { title: "Name", key: "name", dataKey: "name", width: 150 },
  { title: "Age", key: "age", dataKey: "age", width: 150 },
];
const setup = () => ({ values, suggest, columns, towns: optionsOf(TOWNS), FRUITS, PEOPLE, CROWD });

createApp({ template, setup })
  .use(ElementPlus)
  .mount(document.body.appendChild(document.createElement("div")));
