// Since C# 13, a call with a list of arguments picks the overload that takes them as a span.
// See shim.h for how a class named XAdditions gives members to the library's X.
using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Tenpin.Shim
{
    partial class StringAdditions
    {
        public static string Concat(ReadOnlySpan<object> values) => string.Concat(values.ToArray());
        public static string Concat(ReadOnlySpan<string> values) => string.Concat(values.ToArray());
        public static string Format(string format, ReadOnlySpan<object> args) => string.Format(format, args.ToArray());
        public static string Format(IFormatProvider provider, string format, ReadOnlySpan<object> args) => string.Format(provider, format, args.ToArray());
        public static string Join(char separator, ReadOnlySpan<object> values) => Join(separator.ToString(), values);
        public static string Join(char separator, ReadOnlySpan<string> values) => string.Join(separator, values.ToArray());
        public static string Join(string separator, ReadOnlySpan<string> values) => string.Join(separator, values.ToArray());
        // The library's overload for object[] gives up when the first value is null.
        public static string Join(string separator, ReadOnlySpan<object> values) => string.Join<object>(separator, values.ToArray());
        public string[] Split(ReadOnlySpan<char> separators) => ((string)(object)this).Split(separators.ToArray());
    }

    partial class StringBuilderAdditions
    {
        StringBuilder Self => (StringBuilder)(object)this;
        public StringBuilder AppendFormat(string format, ReadOnlySpan<object> args) => Self.AppendFormat(format, args.ToArray());
        public StringBuilder AppendFormat(IFormatProvider provider, string format, ReadOnlySpan<object> args) => Self.AppendFormat(provider, format, args.ToArray());
        public StringBuilder AppendJoin(char separator, ReadOnlySpan<object> values) => Self.AppendJoin(separator, values.ToArray());
        public StringBuilder AppendJoin(char separator, ReadOnlySpan<string> values) => Self.AppendJoin(separator, values.ToArray());
        public StringBuilder AppendJoin(string separator, ReadOnlySpan<object> values) => Self.AppendJoin(separator, values.ToArray());
        public StringBuilder AppendJoin(string separator, ReadOnlySpan<string> values) => Self.AppendJoin(separator, values.ToArray());
    }

    class ConsoleAdditions
    {
        public static void Write(string format, ReadOnlySpan<object> args) => Console.Write(format, args.ToArray());
        public static void WriteLine(string format, ReadOnlySpan<object> args) => Console.WriteLine(format, args.ToArray());
    }

    class TextWriterAdditions
    {
        TextWriter Self => (TextWriter)(object)this;
        public void Write(string format, ReadOnlySpan<object> args) => Self.Write(format, args.ToArray());
        public void WriteLine(string format, ReadOnlySpan<object> args) => Self.WriteLine(format, args.ToArray());
    }

    class PathAdditions
    {
        public static string Combine(ReadOnlySpan<string> paths) => Path.Combine(paths.ToArray());
    }

    class DelegateAdditions
    {
        public static Delegate Combine(ReadOnlySpan<Delegate> delegates) => Delegate.Combine(delegates.ToArray());
    }

    partial class TaskAdditions
    {
        public static void WaitAll(ReadOnlySpan<Task> tasks) => Task.WaitAll(tasks.ToArray());
        public static Task WhenAll(ReadOnlySpan<Task> tasks) => Task.WhenAll(tasks.ToArray());
        public static Task<T[]> WhenAll<T>(ReadOnlySpan<Task<T>> tasks) => Task.WhenAll(tasks.ToArray());
        public static Task<Task> WhenAny(ReadOnlySpan<Task> tasks) => Task.WhenAny(tasks.ToArray());
        public static Task<Task<T>> WhenAny<T>(ReadOnlySpan<Task<T>> tasks) => Task.WhenAny(tasks.ToArray());
    }

    class CancellationTokenSourceAdditions
    {
        public static CancellationTokenSource CreateLinkedTokenSource(ReadOnlySpan<CancellationToken> tokens) =>
            CancellationTokenSource.CreateLinkedTokenSource(tokens.ToArray());
    }

    class CollectionExtensionsAdditions
    {
        public static void AddRange<T>(List<T> list, ReadOnlySpan<T> items) => list.AddRange(items.ToArray());
        public static void InsertRange<T>(List<T> list, int index, ReadOnlySpan<T> items) => list.InsertRange(index, items.ToArray());
    }
}
