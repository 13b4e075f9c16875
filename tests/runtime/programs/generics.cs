// Instantiations have their own statics and layouts; virtual methods can be generic too.
using System;
using System.Collections.Generic;

class Registry<T>
{
    public static int Count;
    public static T Last;
    public static void Add(T item) { Count++; Last = item; }
    public class Entry<U> { public T Key; public U Value; }
}

struct Both<A, B>
{
    public A First;
    public B Second;
    public Both<B, A> Swapped() => new Both<B, A> { First = Second, Second = First };
    public override string ToString() => "<" + First + "," + Second + ">";
}

interface IVisitor { string Visit<T>(T item); }

class Visitor : IVisitor
{
    public virtual string Visit<T>(T item) => typeof(T).Name + " " + item;
}

class TaggedVisitor<Tag> : Visitor
{
    public override string Visit<T>(T item) => typeof(Tag).Name + ":" + base.Visit(new[] { item });
}

abstract class Chain<Self> where Self : Chain<Self>, new()
{
    public int Depth;
    public Self Deeper() => new Self { Depth = Depth + 1 };
}

class Link : Chain<Link> { }

static class Generics
{
    static T Largest<T>(params T[] items) where T : IComparable<T>
    {
        T best = items[0];
        foreach (T item in items) if (item.CompareTo(best) > 0) best = item;
        return best;
    }

    // Each level needs a type that did not exist before.
    static string Nest<T>(T value, int depth) =>
        depth == 0 ? value.ToString() : Nest(new Both<T, int> { First = value, Second = depth }, depth - 1);

    static string Default<T>() => default(T) == null ? "null" : default(T).ToString();

    static void Main()
    {
        Registry<int>.Add(1);
        Registry<int>.Add(2);
        Registry<string>.Add("s");
        Registry<Both<byte, string>>.Add(new Both<byte, string> { First = 9, Second = "nine" });
        Console.WriteLine(Registry<int>.Count + " " + Registry<string>.Count + " " + Registry<object>.Count);
        Console.WriteLine(Registry<Both<byte, string>>.Last.Swapped());
        Console.WriteLine(new Registry<long>.Entry<List<string>>());

        foreach (Visitor visitor in new[] { new Visitor(), new TaggedVisitor<char>() })
        {
            Func<double, string> bound = visitor.Visit;
            Console.WriteLine(visitor.Visit(1) + "; " + ((IVisitor)visitor).Visit("s") + "; " + bound(0.5));
        }
        Console.WriteLine(Largest(3, 9, 2) + " " + Largest(0.5, -1) + " " + Largest(1m, 2.0m));
        Console.WriteLine(Nest('x', 5) + " " + new Link().Deeper().Deeper().Depth);
        Console.WriteLine(Default<long>() + Default<string>() + Default<int?>() + Default<Both<bool, float>>());
    }
}
