// Three kinds of equality, what each costs, and
// where an object keeps its hash code.
using System;
using System.Collections;
using System.Collections.Generic;

struct Slow { public int Id; public string Name; }

struct Quick : IEquatable<Quick>, IComparable<Quick>
{
    public int Id;
    public bool Equals(Quick q) { return Id == q.Id; }
    public int CompareTo(Quick q) { return Id - q.Id; }
}

class Key
{
    public int Id;
    public override int GetHashCode()
    {
        return Id;
    }
    public override bool Equals(object other)
    {
        return ((Key)other).Id == Id;
    }
}

class Program
{
    static void Main()
    {
        string a = "aa", b = new string('a', 2);
        bool same = ReferenceEquals(a, b);
        bool equal = a.Equals(b);
        bool overloaded = a == b;
        bool plain = (object)a == (object)b;

        Slow s = new Slow { Id = 1, Name = a };
        Slow t = new Slow { Id = 1, Name = b };
        bool byFields = s.Equals(t);
        Quick q = new Quick(), r = new Quick();
        bool typed = q.Equals(r);
        int order = q.CompareTo(r);
        int untyped = ((IComparable)order).CompareTo(0);

        object thing = new object();
        int hash = thing.GetHashCode();
        var old = new Hashtable { { thing, 1 } };
        GC.Collect();            // thing moves
        bool found = old.ContainsKey(thing);

        var keys = new Dictionary<Key, int>();
        keys[new Key { Id = 7 }] = 1;
        bool known = keys.ContainsKey(new Key { Id = 7 });

        // Default hash codes are not unique.
        var seen = new Dictionary<int, object>();
        object twin = thing, first;
        while (!seen.TryGetValue(twin.GetHashCode(), out first)) {
            seen[twin.GetHashCode()] = twin;
            twin = new object();
        }
        Console.WriteLine(seen.Count);
    }
}
