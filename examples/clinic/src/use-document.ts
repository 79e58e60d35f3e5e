import { doc, onSnapshot, type DocumentData } from "firebase/firestore";
import { useEffect, useState } from "react";
import { db } from "./firebase";

export function useDocument(path: string): DocumentData | undefined {
  const [data, setData] = useState<DocumentData>();
  useEffect(() => onSnapshot(doc(db, path), (snapshot) => setData(snapshot.data())), [path]);
  return data;
}
