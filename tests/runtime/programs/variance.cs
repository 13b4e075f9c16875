// Covariant and contravariant interfaces and delegates, and the interfaces that arrays have.
using System;
using System.Collections;
using System.Collections.Generic;

class Fruit { }

class Apple : Fruit { }

interface ISource<out T> { T Take(); }

interface ISink<in T> { string Put(T item); }

class Crate<T> : ISource<T>, ISink<T> where T : new()
{
    public T Take() => new T();
    public string Put(T item) => item + " into a crate of " + typeof(T);
}

enum Grade { A, B }

static class Variance
{
    static readonly object[] Samples = {
        new Crate<Apple>(), new Crate<Fruit>(), new Crate<int>(), new Crate<Crate<Apple>>(),
        new Apple[1], new Fruit[1], new int[1], new Grade[1], new Apple[1][], new Apple[1, 1],
        new List<Apple>(), "text", new Func<Fruit, Apple>(fruit => null)
    };

    static void Which<T>()
    {
        foreach (object sample in Samples) Console.Write(sample is T ? 'y' : '.');
        Console.WriteLine(" " + typeof(T));
    }

    static void Main()
    {
        Which<ISource<Fruit>>(); Which<ISource<object>>(); Which<ISink<Apple>>(); Which<ISink<Fruit>>();
        Which<ISource<ISource<Fruit>>>(); Which<Func<Apple, Fruit>>(); Which<Func<object, Fruit>>();
        Which<Fruit[]>(); Which<object[]>(); Which<int[]>(); Which<uint[]>(); Which<Fruit[,]>();
        Which<IEnumerable<Fruit>>(); Which<IEnumerable<object>>(); Which<IList<Fruit>>();
        Which<IReadOnlyList<Fruit[]>>(); Which<IList>(); Which<Array>(); Which<ICloneable>();

        Console.WriteLine(((ISource<object>)Samples[0]).Take());
        Console.WriteLine(((ISink<Apple>)Samples[1]).Put(new Apple()));
        Console.WriteLine(((ISource<ISource<Fruit>>)Samples[3]).Take().Take());

        IList<Fruit> fruits = new[] { new Apple(), new Apple() };
        foreach (Fruit fruit in fruits) Console.WriteLine(fruit + " " + fruits.IndexOf(fruit));
        try { fruits.Add(null); }
        catch (NotSupportedException e) { Console.WriteLine(e.Message); }

        IList<long> longs = new[] { 5, 1L << 40, 7 };
        longs[0] = -longs[1];
        var copy = new long[4];
        longs.CopyTo(copy, 1);
        Console.WriteLine(longs.Count + " " + longs.Contains(7) + " " + string.Join(",", copy));
        Console.WriteLine(((IReadOnlyList<long>)longs)[2] + " " + ((IList)longs)[1]);
        try { Console.WriteLine(longs[3]); }
        catch (ArgumentOutOfRangeException e) { Console.WriteLine(e.GetType()); }
    }
}
