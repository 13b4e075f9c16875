// Where boxes come from, and how to avoid them.
// The profile counts each line's boxes.
using System;
using System.Collections;
using System.Collections.Generic;

interface IShape { int Area(); }

struct Plain : IShape
{
    public int Side;
    public int Area() { return Side * Side; }
    public object Twin() { return MemberwiseClone(); }
}

struct Own
{
    public override string ToString() { return "own"; }
    public override bool Equals(object o) { return true; }
    public override int GetHashCode() { return 1; }
}

struct Lazy
{
    public override string ToString()
    {
        return base.ToString();
    }
}

class Program
{
    static void Take(object value) { }
    static void Take(int value) { }

    static int Measure<T>(T shape) where T : IShape
    {
        return shape.Area();
    }

    static void Main()
    {
        const int N = 100;
        Plain p = new Plain();
        Own own = new Own();
        Lazy lazy = new Lazy();

        object once = p;
        for (int i = 0; i < N; i++) {
            Take(p);         // a box each time
            Take(once);      // the same box
            Take(i);         // a typed overload
        }

        var untyped = new ArrayList();
        var typed = new List<Plain>();
        for (int i = 0; i < N; i++) {
            untyped.Add(p);
            typed.Add(p);    // no box
        }

        IShape shape = p;
        Measure(p);
        p.GetType();
        p.Twin();

        p.ToString();        // inherited
        p.Equals(null);
        p.GetHashCode();
        own.ToString();      // overridden
        own.Equals(null);
        own.GetHashCode();
        lazy.ToString();     // calls base

        for (int i = 0; i < 250 * N; i++)
            Take((object)i); // fills generation 0
        Console.WriteLine(GC.CollectionCount(0));
    }
}
