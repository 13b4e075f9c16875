// The collections from before generics, which box all that they hold.
using System;
using System.Collections;

class Descending : IComparer
{
    public int Compare(object a, object b) => ((IComparable)b).CompareTo(a);
}

static class LegacyCollections
{
    static void Show(IEnumerable items)
    {
        foreach (object item in items) Console.Write((item ?? "null") + " ");
        Console.WriteLine();
    }

    static void Main()
    {
        var mixed = new ArrayList { 1, "two", 3.0, '4', null, 6m };
        mixed.Insert(2, true);
        mixed.Remove(3.0);
        Show(mixed);
        Console.WriteLine(mixed.IndexOf('4') + " " + mixed.Contains(1L));
        try { mixed.Sort(); }
        catch (InvalidOperationException e) { Console.WriteLine(e.InnerException.GetType()); }

        var numbers = new ArrayList();
        for (int i = 0; i < 25; i++) numbers.Add(i * 11 % 25);
        numbers.Sort(new Descending());
        numbers.RemoveRange(5, 10);
        Show((int[])numbers.ToArray(typeof(int)));
        try { ArrayList.ReadOnly(numbers).Add(1); }
        catch (NotSupportedException e) { Console.WriteLine(e.Message); }

        var table = new Hashtable();
        for (int i = 0; i < 40; i++) table[i] = i * i;
        for (int i = 0; i < 40; i += 3) table.Remove(i);
        int total = 0;
        foreach (DictionaryEntry entry in table) total += (int)entry.Key + (int)entry.Value;
        table["name"] = "value";
        table[2.5] = numbers;
        Console.WriteLine(table.Count + " " + total + " " + table["name"] + " " + (table[3] == null));
        Console.WriteLine(((Hashtable)table.Clone())[2.5] == numbers);

        var sorted = new SortedList { { 30, "c" }, { 10, "a" }, { 20, "b" } };
        Show(sorted.Values);
        var queue = new Queue(mixed);
        var stack = new Stack();
        while (queue.Count > 0) stack.Push(queue.Dequeue());
        Show(stack);

        var composite = new BitArray(70);
        for (int i = 2; i < composite.Length; i++)
        {
            if (composite[i]) continue;
            Console.Write(i + " ");
            for (int j = i * i; j < composite.Length; j += i) composite[j] = true;
        }
        Console.WriteLine();
    }
}
