export { bufferOutput, flushSink, installLifecycleFlush, markHardStop, resetSink, setNoticeTrailer } from "ego-native";
